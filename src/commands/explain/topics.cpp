#include "commands/explain/topics.hpp"

#include "actions/printing.hpp"
#include "advice/installing.hpp"
#include "advice/package_index.hpp"
#include "advice/pasted_lines.hpp"
#include "base/spelling.hpp"
#include "host/files.hpp"
#include "paste/cards.hpp"
#include "paste/lines.hpp"
#include "paste/recogniser.hpp"
#include "sites/realise.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t longest_question = 2000;

/// Letter case, brackets from a pasted report, the prefix CL_ and the kind of dash do not matter.
std::string normal(std::string_view word) {
    const std::string plain = replaced(replaced(lower(trim(word, " []()`'\":,.")), "_", "-"), "\u2212", "-");
    return plain.starts_with("cl-") ? plain.substr(3) : plain;
}

std::string flowing(const std::string& text) { return translated(prose(join(split(text), " "))); }

/// A finding's id, or an error's name or number.
std::optional<Article> article_named(const Tables& tables, const std::string& word) {
    const std::string wanted = normal(word);
    if (const Explanation* about = lookup(tables.finding, wanted)) return article_of(wanted, *about);
    for (const auto& [code, name] : error_names()) {
        const std::string number = std::to_string(code);
        if (wanted != number && wanted != normal(name) && "-" + wanted != number) continue;
        const std::string* meaning = lookup(tables.error, std::string(name));
        return Article{{"id", std::string(name)},
                       {"title", translated(say("OpenCL error {code}", {{"code", code}}))},
                       {"code", number},
                       {"meaning", meaning != nullptr ? flowing(*meaning) : ""}};
    }
    return std::nullopt;
}

std::optional<Article> event_article(const Knowledge& knowledge, const std::string& logged) {
    const EventKind* event = knowledge.event_of(logged);
    if (event == nullptr || event->blame == Blame::reset) return std::nullopt;
    const std::string xid = xid_in(logged);
    const Message whose = event->blame == Blame::hardware
                              ? say("That is a fault of the card, its slot or its power supply.")
                          : event->blame == Blame::driver ? say("That is a fault of the driver or the card's firmware.")
                          : event->blame == Blame::program
                              ? say("That is nearly always the program's own mistake, and no fault of the card.")
                          : event->blame == Blame::unknown ? say("NVIDIA's catalogue of Xid errors has it.")
                          : event->blame == Blame::wear    ? say("Once is no cause for alarm.")
                                                           : say("Look at the lines before it.");
    const FindingId id = event->is_lost                   ? FindingId::gpu_lost
                         : event->blame == Blame::program ? FindingId::gpu_program_fault
                                                          : FindingId::gpu_hardware_fault;
    return Article{
        {"id", xid.empty() ? name_of(id) : "Xid " + xid},
        {"title", translated(say("The GPU's driver reports: {what}", {{"what", prose(event->meaning)}}))},
        {"meaning", translated(whose)},
        {"fix", event->blame == Blame::driver
                    ? translated(say("Reset the GPU, or restart the machine. If it happens again, update the driver."))
                : event->blame == Blame::aside || event->blame == Blame::wear || event->blame == Blame::unknown
                    ? ""
                    : flowing(knowledge.tables().finding.at(name_of(id)).fix)}};
}

Article saying_article(const Tables& tables, const std::string& key, const Saying& saying) {
    const Explanation* about = lookup(tables.finding, saying.finding);
    Article article = about != nullptr ? article_of(saying.finding, *about)
                                       : Article{{"id", key}, {"title", translated(say("A program's message"))}};
    article.erase("detection");
    article["meaning"] = flowing(saying.meaning);
    if (!saying.advice.empty()) article["fix"] = flowing(saying.advice);
    return article;
}

std::optional<Article> line_article(const Knowledge& knowledge, PastedLine line) {
    const Tables& tables = knowledge.tables();
    if (line.kind == LineKind::event) return event_article(knowledge, line.text);
    if (line.kind == LineKind::error) return article_named(tables, line.key);
    if (line.kind == LineKind::saying) return saying_article(tables, line.key, tables.saying.at(line.key));
    if (line.kind == LineKind::linker && line.key.empty()) line.key = "program";
    const Facts facts{Depth::passive};
    Inquiry in(facts, knowledge);
    if (const auto verdict = verdict_on_line(in, line)) {
        const Finding& finding = verdict->finding;
        return Article{{"id", name_of(finding.id)},
                       {"title", flowing(tables.finding.at(name_of(finding.id)).title)},
                       {"meaning", translated(say("{fact}.", {{"fact", finding.summary}}))},
                       {"fix", translated(finding.fix.value().text)}};
    }
    const Message meaning = meaning_of_line(knowledge, line);
    if (meaning.empty()) return std::nullopt;
    return Article{{"id", name_of(line.kind)},
                   {"title", translated(say("A program's message"))},
                   {"meaning", translated(meaning)}};
}

Article card_article(const Knowledge& knowledge, Gpu card, const Distribution& distribution, bool is_one_of_several) {
    Facts facts{Depth::passive};
    facts.host.system.distribution = distribution;
    card.id = "card";
    facts.host.gpus = {card};
    Inquiry in(facts, knowledge);
    const GpuView& gpu = in.survey.gpus.at(0);
    const Family& family = *gpu.kind.family;
    if (!gpu.kind.known_id) {
        return {{"id", card.vendor_id + ":" + card.device_id},
                {"title", translated(say("Not a GPU that cldoctor knows"))},
                {"meaning",
                 translated(say("It is another kind of device, such as a card's sound, or a GPU that is newer than "
                                "cldoctor's tables. \"lspci -nn\" shows a GPU as VGA, 3D or Display controller."))}};
    }
    Message meaning = is_one_of_several
                          ? say("Several chips are sold under this name. \"lspci -nn\" shows the id of yours.")
                          : Message();
    for (const Route* route : those(family.routes, &Route::advised)) {
        meaning += say("OpenCL {version} with {runtime}.",
                       {{"version", route->opencl.empty() ? knowledge.runtime(route->runtime).opencl : route->opencl},
                        {"runtime", label_of(in, *route)}});
    }
    if (!any(family.routes, &Route::advised)) meaning += say("There is no OpenCL runtime for it.");
    Fix fix = replace_runtime(in, gpu, plan_for(in, gpu));
    hold_against_index(in, fix);
    confine_to_site(in, fix);
    print_commands(fix, facts.host.system);
    return {
        {"id", card.device_id.empty() ? gpu.name : card.vendor_id + ":" + card.device_id},
        {"title", join_present({card.device_id.empty() ? "" : gpu.name, family.name})},
        {"meaning", translated(meaning + prose(family.note))},
        {"fix", translated((distribution.name.empty() ? Message() : say("On {name}:", {{"name", distribution.name}})) +
                           fix.text)},
        {"commands", join(fix.commands, "\n")}};
}

Distribution distribution_meant(const Knowledge& knowledge, const std::string& name) {
    if (name.empty()) return parse_os_release(read_file("/etc/os-release").text);
    Distribution named = distribution_in(name, knowledge);
    if (named.id.empty()) named = distribution_in(split(name + " .", " -").front(), knowledge);
    if (!named.id.empty()) return named;
    throw InputError(
        say("--distribution takes one of {ids}, with a release if you like, as in ubuntu-24.04.",
            {{"ids", join(each(knowledge.tables().distribution, [](const auto& entry) { return entry.first; }))}}));
}

InputError no_such_topic(const Tables& tables, const std::string& words, Strings cards) {
    const std::string wanted = normal(words);
    Strings names = each(tables.finding, [](const auto& entry) { return entry.first; });
    append(names, each(error_names(), [](const auto& entry) { return std::string(entry.second); }));
    const auto distance = [&](const std::string& name) {
        return wanted.size() > 2 && contains(normal(name), replaced(wanted, " ", "-"))
                   ? 1
                   : edit_distance(shortened(wanted, 64), normal(name));
    };
    std::stable_sort(names.begin(), names.end(),
                     [&](const std::string& a, const std::string& b) { return distance(a) < distance(b); });
    std::erase_if(names, [&](const std::string& name) {
        return distance(name) > std::min<std::size_t>(wanted.size(), 24) / 3 + 1;
    });
    cards.erase(std::unique(cards.begin(), cards.end()), cards.end());
    append(cards, names);
    cards.resize(std::min<std::size_t>(cards.size(), 4));
    const Message refusal =
        cards.empty()
            ? say("\"{word}\" is neither a finding nor an OpenCL error, nor a card or a message that cldoctor knows. "
                  "\"cldoctor explain\" lists the findings, and \"lspci -nn\" shows a card's id.")
            : say("\"{word}\" is neither a finding nor an OpenCL error. Did you mean {names}?");
    return InputError(refusal.with({{"word", shortened(words, 64)}, {"names", alternatives(cards)}}));
}

}  // namespace

Article article_of(const std::string& id, const Explanation& about) {
    return {{"id", id},
            {"title", flowing(about.title)},
            {"meaning", flowing(about.meaning)},
            {"detection", flowing(about.detection)},
            {"fix", flowing(about.fix)},
            {"confirm", flowing(about.confirm)}};
}

std::vector<Article> articles_on(const std::string& words, const Knowledge& knowledge,
                                 const std::string& distribution) {
    const Tables& tables = knowledge.tables();
    const std::string line = join(split(in_english(as_data(shortened(words, longest_question)), tables.phrases)), " ");
    if (const auto article = article_named(tables, line)) return {*article};
    const CardNames names(knowledge);
    const std::string id = card_id_in(line, names.vendors());
    if (const auto known = recognise(line, knowledge, Setting::question);
        known && (id.empty() || known->kind != LineKind::error)) {
        if (const auto article = line_article(knowledge, *known)) return {*article};
    }
    std::vector<Gpu> cards = id.empty() ? names.cards_called(line) : std::vector{names.card_with_id(id)};
    // A processor's number can be a card's too, and so can a word in a board's name.
    const std::vector<Gpu> products = id.empty() ? names.products_in(line) : std::vector<Gpu>();
    const std::string spaced = " " + lower(line) + " ";
    if (id.empty() && (!products.empty() || matches(spaced, {"* ryzen*", "* athlon*", "* pentium*", "* celeron*"})) &&
        !matches(spaced, {"* radeon [0-9]*", "* geforce*", "* [gr]tx*", "* rx*", "* arc *"}))
        cards.clear();
    if (cards.empty()) cards = products;
    std::erase_if(cards, [&](const Gpu& card) { return knowledge.kind_of(card).family == nullptr; });
    if (cards.empty() || cards.size() > 4)
        throw no_such_topic(tables, words, cards.empty() ? names.near_misses(line) : each(cards, &Gpu::name));
    return each(cards, [&](const Gpu& card) {
        return card_article(knowledge, card, distribution_meant(knowledge, distribution), cards.size() > 1);
    });
}

}  // namespace cldoctor
