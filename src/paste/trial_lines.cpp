#include "paste/trial_lines.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t most_pasted_trials = 64;
constexpr std::ptrdiff_t longest_trial = 12;

std::optional<PastedTrial> trial_headed(const Strings& words) {
    const std::string& setting = words.at(1);
    PastedTrial trial{.is_of_clinfo = file_name(words.back()) == "clinfo"};
    if (setting == usual_setting) return trial;
    if (matches(setting, {"OCL_ICD_VENDORS=/*.icd"}) && is_plain_path(after(setting, "="))) {
        trial.varied = Varied::driver;
        trial.subject = after(setting, "=");
    } else if (setting.starts_with("OCL_ICD_VENDORS=")) {
        trial.varied = Varied::no_driver;
    } else if (setting == "-i") {
        trial.varied = Varied::variables;
    } else if (setting.starts_with("HOME=")) {
        trial.varied = Varied::home;
    } else if (setting.starts_with("LD_PRELOAD=/usr/$LIB/")) {
        trial.varied = Varied::libraries;
    } else if (setting.starts_with("LD_PRELOAD=")) {
        return std::nullopt;
    } else {
        trial.varied = Varied::setting;
        trial.subject = setting;
    }
    return trial;
}

}  // namespace

std::vector<PastedTrial> take_trials(PlainText& text) {
    std::vector<PastedTrial> trials;
    PlainText rest;
    const auto keep = [&](const std::string& line, const std::string& host) {
        rest.lines.push_back(line);
        rest.hosts.push_back(host);
    };
    const Strings& lines = text.lines;
    for (auto head = lines.begin(); head != lines.end(); ++head) {
        const auto reach = head + (matches(*head, {"Trial: ?*"}) ? std::min(longest_trial, lines.end() - head) : 0);
        const auto end = std::find_if(head, reach, [](const std::string& line) { return line.starts_with("Ended: "); });
        const auto status = end != reach ? number_in(after(*end, " ")) : std::nullopt;
        if (!status) {
            keep(*head, text.hosts[head - lines.begin()]);
            continue;
        }
        const Strings words = split(*head);
        const Strings output(head + 1, end);
        head = end;
        if (std::optional<PastedTrial> trial = trial_headed(words); trial && trials.size() < most_pasted_trials) {
            trial->status = *status;
            trial->devices =
                those(output, [](const std::string& line) { return matches(line, {"*Device #[0-9]*: *"}); }).size();
            trials.push_back(*trial);
        } else if (matches(words[1], {"LD_PRELOAD=?*"}) && words.back() == "true") {
            keep("env " + words[1] + " true", "");
            for (const std::string& line : output) keep(line, "");
            keep("$", "");
        }
    }
    text = std::move(rest);
    return trials;
}

}  // namespace cldoctor
