// Posts compare a host with its container, or one machine with another. Only one of them fails.
#pragma once

#include "paste/lines.hpp"

namespace cldoctor {

struct FailingPlace {
    Strings lines;  // All but those of the places that list more.
    bool is_container = false;
};

/// Where the text has listings from several places, which prompts, headings, variables and "docker run" tell apart.
std::optional<FailingPlace> failing_place(const PlainText& text, const Phrases& phrases);

}  // namespace cldoctor
