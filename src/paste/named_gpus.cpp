#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/readers.hpp"

namespace cldoctor {
namespace {

constexpr std::ptrdiff_t most_sentences = 200;
constexpr std::size_t most_named = 3;

void add_named(const Post& post, Gpu card) {
    card.id = "#" + std::to_string(post.host.gpus.size() + 1);
    card.driver_unseen = true;
    post.host.gpus.push_back(card);
}

std::string family_name(const Post& post, const Gpu& card) {
    const Family* family = post.knowledge.kind_of(card).family;
    return family != nullptr ? family->name : "";
}

/// A device is the GPU of its family. Where no tool has shown its maker's GPUs, it shows one itself.
void place_device(const Post& post, Device& device, const Strings& makers_shown) {
    const std::vector<Gpu> named =
        post.names.cards_called(post.knowledge.vendor(device.vendor_id).name + " " + device.name);
    if (device.type == DeviceType::cpu || device.vendor_id.empty() || named.size() != 1) return;
    const auto alike = those(
        post.host.gpus, [&](const Gpu& card) { return family_name(post, card) == family_name(post, named.front()); });
    if (alike.size() == 1) device.addresses = {alike.front()->id};
    if (!alike.empty() || has(makers_shown, device.vendor_id)) return;
    add_named(post, named.front());
    device.addresses = {post.host.gpus.back().id};
}

void note_named(const Post& post, const Gpu& card) {
    const auto is_alike = [&](const Gpu& other) { return family_name(post, other) == family_name(post, card); };
    std::vector<Gpu>& named = post.paste.named;
    if (named.size() == most_named || any(named, is_alike) || (card.id.empty() && any(post.host.gpus, is_alike)))
        return;
    named.push_back(card);
    post.note("prose");
}

struct Names {
    std::vector<Gpu> cards;
    std::vector<Gpu> declared;  // In a line such as neofetch's "GPU: ...".
    std::vector<Gpu> products;
};

/// Tools that know only a card's id name all its models, as in "RX 470/480/570". It need not be the first.
Gpu with_its_siblings(Gpu card, const std::string& line) {
    const std::string model = card.name.substr(card.name.rfind(' ') + 1);
    const std::string others = before(before(after(line, model + "/"), " "), "]");
    if (matches(others, {"[0-9]*"}) && is_plain_path(others)) card.name += "/" + shortened(others, 40);
    return card;
}

Names names_in_prose(const Post& post) {
    Names names;
    std::ptrdiff_t sentences = 0;
    for (const std::string& line : post.lines) {
        if (line.starts_with('$') || contains(line, ".bin") ||
            (post.names.vendor_in(line).empty() && &line - post.lines.data() >= most_sentences))
            continue;
        if (++sentences > 2 * most_sentences) break;
        Strings words = split(without_comparisons(line, post.phrases()));
        std::erase_if(words, [](const std::string& word) { return matches(word, {"*[A-Z]_[A-Z]*=*"}); });  // Settings.
        const std::string own = join(words, " ");
        // neofetch has its logo before the line. OpenGL's renderer is no such line: a laptop has a second GPU.
        const bool declares =
            matches(trim(replaced(lower(line), "*", ""), "- "),
                    {"gpu:*", "gpu ?:*", "gpu?:*", "*[!a-z] gpu: *", "graphics card*:*", "product: *"});
        append(names.products, post.names.products_in(own));
        for (const std::vector<Gpu>& cards : post.names.cards_in(own)) {
            if (cards.size() == 1)
                (declares ? names.declared : names.cards).push_back(with_its_siblings(cards.front(), own));
        }
    }
    return names;
}

bool is_of_a_board(const Post& post, const Gpu& gpu) { return !matches(family_name(post, gpu), {"Intel*", "AMD*"}); }

bool are_of_one_family(const Post& post, const std::vector<Gpu>& gpus) {
    return !gpus.empty() &&
           all(gpus, [&](const Gpu& gpu) { return family_name(post, gpu) == family_name(post, gpus.front()); });
}

/// People also name cards that they had, want or have read of. So a card stands in for the machine's only if the text
/// names no other. A processor's GPU, which may be switched off, does only in a post about the runtime for it.
std::optional<Gpu> stand_in_among(const Post& post, const std::vector<Gpu>& cards, const std::vector<Gpu>& products) {
    if (are_of_one_family(post, cards) && !any(products, [&](const Gpu& gpu) { return is_of_a_board(post, gpu); }))
        return *std::ranges::max_element(
            cards, {}, [&](const Gpu& one) { return std::ranges::count(cards, one.name, &Gpu::name); });
    if (!cards.empty() || !post.mentions("intel-runtime") || post.mentions("nvidia") || post.mentions("amd") ||
        !are_of_one_family(post, products) || !family_name(post, products.front()).starts_with("Intel"))
        return std::nullopt;
    Gpu gpu = products.front();
    gpu.vendor_id = post.names.vendor_in("Intel");
    return gpu;
}

void read_prose(const Post& post, bool is_hardware_shown) {
    Names names = names_in_prose(post);
    const std::vector<Gpu>& cards = names.declared.empty() ? names.cards : names.declared;
    if (const auto gpu = is_hardware_shown ? std::nullopt : stand_in_among(post, cards, names.products)) {
        add_named(post, *gpu);
        note_named(post, post.host.gpus.back());
    }
    // Beside a card, the processor is only part of the machine's description.
    if (is_hardware_shown || !cards.empty() || post.mentions("nvidia"))
        std::erase_if(names.products, [&](const Gpu& gpu) { return !is_of_a_board(post, gpu); });
    append(names.products, cards);
    for (const Gpu& gpu : names.products) note_named(post, gpu);
}

/// The title and the sentences say whose GPU the trouble is with. Tools list all that there are.
void note_makers(const Post& post) {
    for (const std::string& line : post.lines) {
        if (&line - post.lines.data() == most_sentences) break;
        const bool is_title = &line == post.lines.data() && !matches(line, {"$*", "*:??.? *"});
        if (!is_title && !has_phrase(line, post.phrases().sentence)) continue;
        for (const std::string& maker : post.names.vendors_in(line)) add_once(post.paste.makers, maker);
    }
}

}  // namespace

void read_named_gpus(const Post& post) {
    note_makers(post);
    const Strings listed = each(post.host.gpus, &Gpu::vendor_id);
    Strings served;
    for (Platform& platform : post.facts.outcomes.front().seen.platforms) {
        for (Device& device : platform.devices) {
            place_device(post, device, listed);
            if (device.type != DeviceType::cpu) add_once(served, device.vendor_id);
        }
    }
    // A search through lspci's output can drop the line with the driver.
    for (Gpu& card : post.host.gpus)
        card.driver_unseen = card.driver_unseen || (card.driver.empty() && has(served, card.vendor_id));
    if (!post.paste.has_bus_list())
        read_prose(post, !served.empty() || !listed.empty() ||
                             (has(post.answered, PostTopic::nodes) && post.host.nodes.empty()));
}

}  // namespace cldoctor
