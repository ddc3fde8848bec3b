#pragma once

#include <unordered_map>

#include "knowledge/knowledge.hpp"

namespace cldoctor {

/// From a card's name to its family, by data/gpu-names.tsv. A name matches as a run of whole words, or not at all.
class CardNames {
public:
    explicit CardNames(const Knowledge& knowledge) : knowledge_(knowledge) {}

    /// One card of each family that is sold under the name, the newest first. One that only a family's `names` know
    /// has no device id.
    std::vector<Gpu> cards_called(const std::string& name) const;
    /// The same for each model that a sentence names together with its brand.
    std::vector<std::vector<Gpu>> cards_in(const std::string& sentence) const;
    /// The GPU of each board, processor, chip off the PCI bus, and renderer as Mesa names it, in a sentence.
    std::vector<Gpu> products_in(const std::string& sentence) const;
    /// Names that differ from it in one letter.
    Strings near_misses(const std::string& name) const;
    Gpu card_with_id(const std::string& id) const;
    /// The id of the virtual or management display that lspci calls so, or nothing. Their makers have no brands.
    std::string display_called(const std::string& name) const;
    /// The PCI vendor that a name gives away, or nothing.
    std::string vendor_in(const std::string& name) const;
    Strings vendors_in(const std::string& sentence) const;
    Strings vendors() const;

private:
    struct Listed {
        std::string_view id;
        std::string_view name;
        bool is_whole = false;  // The key is all of one of its models' names.
    };
    using Index = std::unordered_map<std::string, std::vector<Listed>>;
    struct Match {
        std::vector<Listed> cards;
        std::string words;
    };

    static const Index& index();
    std::vector<Match> matches_in(const std::string& text, bool is_a_name) const;
    std::vector<Gpu> one_of_each_family(Match match) const;
    std::vector<Gpu> chip_in(const std::string& text) const;

    const Knowledge& knowledge_;
};

}  // namespace cldoctor
