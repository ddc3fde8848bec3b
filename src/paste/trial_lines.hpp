#pragma once

#include "model/paste_facts.hpp"
#include "paste/lines.hpp"

namespace cldoctor {

/// Takes the output of the question's trials out of the text: what a program says under another setting is not what it
/// says as usual. The linker's words on loading a driver stay, under the command that would print them.
std::vector<PastedTrial> take_trials(PlainText& text);

}  // namespace cldoctor
