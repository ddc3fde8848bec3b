#pragma once

#include "casebook/inquiry.hpp"

namespace cldoctor {

struct Question {
    Message request;
    std::string command;
};

/// Asks for all that pasted text leaves open, and for nothing that it shows already. Where nothing is left, it asks for
/// a run of cldoctor. Empty if the text has that too.
Question question_for_poster(const Inquiry& in);

}  // namespace cldoctor
