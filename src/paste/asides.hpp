// Posts compare one machine with another, and today with last week. Only what fails now is to be read.
#pragma once

#include "knowledge/posts.hpp"

namespace cldoctor {

/// Whether a line has one of these phrases.
bool has_phrase(const std::string& line, const Strings& phrases);
/// Whether a line announces the output of another machine, time or person.
bool announces_another(const std::string& line, const Phrases& phrases);
/// Leaves out the block or the paragraph after each such line.
std::string without_announced_others(const std::string& text, const Phrases& phrases);
/// Leaves out the clauses that say where else it works, or what is not in use.
std::string without_comparisons(std::string line, const Phrases& phrases);
/// Whether the words around a line say that it is from the past, or has been cured.
bool is_past(const Strings& lines, std::size_t at, const Phrases& phrases);

}  // namespace cldoctor
