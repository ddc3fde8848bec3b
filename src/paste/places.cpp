#include "paste/places.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/asides.hpp"
#include "paste/listing.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t longest_heading = 100;

bool is_heading(const std::string& line, const Phrases& phrases) {
    const std::string words = trim(lower(line), "*#_ ");
    if (words.ends_with(':') && announces_another(line, phrases)) return true;
    // AMD's clinfo has the row "Queue on Host properties:".
    return words.size() < longest_heading && !words.ends_with(" properties:") &&
           (words.ends_with(':') || matches(words, {"[io]n *", "inside *", "outside *", "from *"})) &&
           has_phrase(words, phrases.place);
}

struct Scene {
    std::string heading;
    std::string host;
    bool is_entered = false;  // By a container engine's command.
    std::string variable;     // The one that the command is given.

    std::string key() const { return heading + "\n" + host + "\n" + variable + (is_entered ? "\n" : ""); }
    bool is_container(const Phrases& phrases) const {
        return is_entered || is_dockers_host(host) || has_phrase(heading, phrases.enclosure);
    }
};

std::vector<Scene> places_of_lines(const PlainText& text, const Phrases& phrases) {
    std::vector<Scene> places;
    Scene place;
    for (std::size_t at = 0; at < text.lines.size(); ++at) {
        const std::string& line = text.lines[at];
        if (!text.hosts[at].empty()) place = {place.heading, text.hosts[at]};
        if (is_heading(line, phrases)) place = {lower(line)};
        if (matches(line, {"$*docker run *", "$*docker exec *", "$*podman run *", "$*podman exec *", "$*flatpak run *",
                           "$*apptainer exec *", "$*singularity exec *", "$*kubectl exec *"}))
            place.is_entered = true;
        if (line.starts_with('$')) place.variable = matches(line, {"$ [A-Z]*=* *"}) ? before(line, "=") : "";
        places.push_back(place);
    }
    return places;
}

}  // namespace

std::optional<FailingPlace> failing_place(const PlainText& text, const Phrases& phrases) {
    const std::vector<Scene> places = places_of_lines(text, phrases);
    std::map<std::string, Strings> lines;
    for (std::size_t at = 0; at < places.size(); ++at) lines[places[at].key()].push_back(text.lines[at]);
    std::map<std::string, std::pair<std::size_t, std::size_t>> listed;
    for (const auto& [key, own] : lines) {
        const PastedListing listing = listing_in(own);
        // "clinfo -l" prints nothing where there is no platform.
        if (!listing.tools().empty() || matches(own.back(), {"$*clinfo -l*"}))
            listed[key] = {listing.device_count(), listing.platforms().size()};
    }
    const Scene* poorest = nullptr;
    for (const Scene& place : places) {
        const auto* count = lookup(listed, place.key());
        if (count != nullptr && (poorest == nullptr || *count <= listed.at(poorest->key()))) poorest = &place;
    }
    if (listed.size() < 2 || poorest == nullptr) return std::nullopt;
    FailingPlace failing{{}, poorest->is_container(phrases)};
    for (std::size_t at = 0; at < places.size(); ++at) {
        if (const std::string key = places[at].key(); key == poorest->key() || !listed.contains(key))
            failing.lines.push_back(text.lines[at]);
    }
    return failing;
}

}  // namespace cldoctor
