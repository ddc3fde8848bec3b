#pragma once

#include "paste/readers.hpp"

namespace cldoctor {

/// Adds GPUs to the host's facts. Several tools tell of the same card, each with a part of the facts.
class ShownGpus {
public:
    explicit ShownGpus(const Post& post) : post_(post) {}

    /// The address and the id may be empty. `driver` is empty if there is none, and nothing if the tool does not say.
    /// `number` is the tool's own for the card.
    void add(const char* tool, const std::string& address, std::string id, const std::string& name,
             const std::optional<std::string>& driver, const std::string& number = "");

private:
    const Post& post_;
    std::size_t searches_ = 0;
    std::map<std::string, std::string> places_;  // The number that a tool has given a GPU, by the two names.
};

}  // namespace cldoctor
