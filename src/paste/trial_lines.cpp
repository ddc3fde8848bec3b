#include "paste/trial_lines.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/listing.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t most_pasted_trials = 64;

PastedTrial trial_with(const std::string& setting) {
    const std::string value = after(setting, "=");
    if (setting == usual_setting) return {};
    if (matches(setting, {"OCL_ICD_VENDORS=/*.icd"}) && is_plain_path(value)) return {Varied::driver, value};
    if (setting.starts_with("OCL_ICD_VENDORS=")) return {Varied::no_driver};
    if (setting == "-i") return {Varied::variables};
    if (setting.starts_with("HOME=")) return {Varied::home};
    if (setting.starts_with("LD_PRELOAD=")) return {Varied::libraries};
    return {Varied::setting, setting};
}

bool is_head(const std::string& line) {
    return matches(line, {"Trial of clinfo: ?*", "Trial of program: ?*", "Trial of loading: ?*"});
}

/// A listing after the last answer is of a machine that has been changed since.
bool has_later_listing(const Strings& lines) {
    const auto mark = std::find_if(lines.rbegin(), lines.rend(),
                                   [](const std::string& line) { return line.starts_with(answer_mark); });
    return mark != lines.rend() && !listing_in(Strings(mark.base(), lines.end())).tools().empty();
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
        if (!is_head(*head)) {
            keep(*head, text.hosts[head - lines.begin()]);
            continue;
        }
        const auto end = std::find_if(head + 1, lines.end(), [](const std::string& line) {
            return line.starts_with("Ended: ") || is_head(line);
        });
        const auto status = end != lines.end() ? number_in(after(*end, "Ended: ")) : std::nullopt;
        if (!status) continue;
        const std::string setting = after(*head, ": ");
        const Strings output(head + 1, end);
        if (head->starts_with("Trial of loading")) {
            for (auto line = head; line <= end; ++line) keep(*line, "");
        } else if (trials.size() < most_pasted_trials) {
            PastedTrial& trial = trials.emplace_back(trial_with(setting));
            trial.is_of_clinfo = head->starts_with("Trial of clinfo");
            trial.status = *status;
            trial.devices = those(output, [](const std::string& line) { return contains(line, "-- Device #"); }).size();
        }
        head = end;
    }
    text = std::move(rest);
    if (!trials.empty() && has_later_listing(text.lines)) trials.clear();
    return trials;
}

}  // namespace cldoctor
