#pragma once

#include "casebook/inquiry.hpp"

namespace cldoctor {

/// A saved report could hold any name, so only one from the data goes into a command.
const KnownService* service_in_post(const Inquiry& in);

struct SettingToTry {
    std::map<std::string, std::string> variables;
    std::string runtime;
    Message advice;  // For whom it helps.

    /// Each as NAME=VALUE. The first names the trial.
    Strings assignments() const;
};

/// The variables that the data knows for the post's GPUs and makers.
std::vector<SettingToTry> settings_to_try(const Inquiry& in);

/// One line for any shell that shows these topics. src/paste reads all of its output. Words that are added to it are
/// the program to watch, in place of clinfo.
std::string line_for_topics(const Inquiry& in, const std::vector<PostTopic>& topics);

}  // namespace cldoctor
