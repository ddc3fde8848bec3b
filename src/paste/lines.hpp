#pragma once

#include <string_view>

#include "knowledge/posts.hpp"
#include "model/identity.hpp"

namespace cldoctor {

struct PlainText {
    Strings lines;
    Strings hosts;  // For each line, the host that its prompt has named, if any.
};

/// The lines as the programs printed them, as far as that can be undone: without quote marks, markup, colours and
/// prompts, and with single spaces. The names in prompts and log lines go into `names`.
PlainText plain_text(std::string_view text, Identity& names, const Phrases& phrases);

/// With the system's own messages in English.
std::string in_english(std::string text, const Phrases& phrases);

/// What follows `label` at the start of the line, without dots, a colon or a space between. Nothing for another line.
std::optional<std::string> labelled(const std::string& line, std::string_view label);
/// Docker names a container's host by twelve hexadecimal digits.
bool is_dockers_host(const std::string& name);
/// Whether a word may stand in a finding as a path or a file's name.
bool is_plain_path(const std::string& word);
/// The first "10de:1184" in the text whose vendor is one of these, in lower case.
std::string card_id_in(const std::string& text, const Strings& vendors);

}  // namespace cldoctor
