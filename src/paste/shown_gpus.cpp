#include "paste/shown_gpus.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t most_pasted_gpus = 32;
constexpr std::size_t most_name_searches = 100;

/// It goes into no command, but it is compared with names that do.
std::string driver_from(const std::string& word) {
    return matches(word, {"N/A", "none", "*[!A-Za-z0-9_-]*"}) ? "" : shortened(word, 32);
}

}  // namespace

void ShownGpus::add(const char* tool, const std::string& address, std::string id, const std::string& name,
                    const std::optional<std::string>& driver, const std::string& number) {
    if (++searches_ > most_name_searches) return;
    if (id.empty() && matches(name, {"* Device ????"}))
        id = card_id_in(post_.names.vendor_in(name) + ":" + name.substr(name.size() - 4), post_.names.vendors());
    if (id.empty() && post_.names.vendor_in(name).empty()) id = post_.names.display_called(name);
    const std::vector<Gpu> named =
        id.empty() ? post_.names.cards_called(name) : std::vector{post_.names.card_with_id(id)};
    // A name that several families share says too little.
    Gpu card = named.size() == 1 ? named.front() : Gpu{.on_pci = true, .pci_class = "0300"};
    if (card.vendor_id.empty()) card.vendor_id = post_.names.vendor_in(name);
    if (!id.empty() && !post_.knowledge.kind_of(card).known_id && post_.knowledge.vendor(card.vendor_id).brands.empty())
        return;
    if (card.vendor_id.empty()) return;
    // One id can stand for several models, and lspci does not tell which it is.
    if (const std::string models = product_in(replaced(name, "[AMD/ATI]", ""));
        id.empty() && named.size() == 1 && contains(name, "]") && matches(models, {"*[0-9]*/*"}) &&
        !matches(models, {"*[!A-Za-z0-9 ./-]*"}))
        card.name = shortened(models, 60);
    // Words that a stranger has chosen do not belong in a headline.
    if (card.device_id.empty() && matches(card.name, {"*[!A-Za-z0-9 ()./-]*"})) card.name.clear();
    post_.note(tool);
    std::vector<Gpu>& gpus = post_.host.gpus;
    // A tool that numbers its cards names each of them once.
    Gpu* same = first(gpus, [&](const Gpu& known) {
        if (!address.empty() && contains(known.id, ":")) return known.id == address;
        const std::string* place = lookup(places_, tool + known.id);
        return known.vendor_id == card.vendor_id && (place == nullptr || *place == number) &&
               (known.device_id.empty() || card.device_id.empty() ||
                post_.knowledge.kind_of(known).family == post_.knowledge.kind_of(card).family);
    });
    if (same == nullptr && gpus.size() == most_pasted_gpus) return;
    card.id = !address.empty() ? address : same != nullptr ? same->id : "#" + std::to_string(gpus.size() + 1);
    card.driver_unseen = same == nullptr || same->driver_unseen;
    if (same == nullptr) same = &gpus.emplace_back(card);
    card.driver = same->driver;
    if (!id.empty() || same->device_id.empty()) *same = card;
    if (driver) std::tie(same->driver, same->driver_unseen) = std::pair(driver_from(*driver), false);
    places_[tool + same->id] = number;
}

}  // namespace cldoctor
