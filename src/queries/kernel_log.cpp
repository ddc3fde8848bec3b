#include "queries/kernel_log.hpp"

namespace cldoctor {
namespace {

Lookup<Strings> whole_log(Inquiry& in) {
    if (!in.consult(Section::kernel_log) || !in.host.kernel_log.present()) return Lookup<Strings>::not_known();
    return Lookup<Strings>::found(split(in.host.kernel_log.text, "\n"));
}

/// Whether a line goes on with the message of the one before. Some logs lose the indentation that shows it.
bool continues(const std::string& previous, const std::string& line) {
    if (line.starts_with("  ")) return true;
    if (!previous.starts_with("NVRM: ") && !previous.starts_with("  ")) return false;
    if (!line.starts_with("NVRM: ") || contains(previous, "Xid") || !slot_named_in(line).empty()) return false;
    return !matches(previous, {"*[.)!]"}) || matches(line, {"NVRM: [[:lower:] ]*"});
}

/// Whether an earlier line is of the same module, and of no other card.
bool leads_up_to(const std::string& earlier, const std::string& line) {
    const std::string slot = slot_named_in(earlier);
    const std::string own = slot_named_in(line);
    if (!slot.empty() && !own.empty()) return slot == own;
    return slot.empty() && before(trim(earlier), ": ") == before(trim(line), ": ");
}

/// The last few of the lines, each with the rest of its message and with what leads up to it, in the log's order.
Strings in_context(const Strings& log, const Strings& lines) {
    constexpr std::size_t most_messages = 4;
    constexpr std::size_t most_leading = 2;
    const auto start_of = [&](std::size_t at) {
        while (at > 0 && continues(log[at - 1], log[at])) --at;
        return at;
    };
    Strings shown;
    std::size_t messages = 0;
    for (std::size_t rest = log.size(); rest > 0 && messages < most_messages;) {
        std::size_t end = rest--;
        if (!has(lines, log[rest])) continue;
        while (end < log.size() && continues(log[end - 1], log[end])) ++end;
        rest = start_of(rest);
        const std::string& head = log[rest];
        ++messages;
        for (std::size_t led = 0; led < most_leading && rest > 0 && leads_up_to(log[start_of(rest - 1)], head);) {
            rest = start_of(rest - 1);
            // A run of the lines themselves must not take the room of what came before it.
            ++(messages < most_messages && has(lines, log[rest]) ? messages : led);
        }
        shown.insert(shown.begin(), log.begin() + static_cast<std::ptrdiff_t>(rest),
                     log.begin() + static_cast<std::ptrdiff_t>(end));
    }
    return shown;
}

}  // namespace

Lookup<Strings> kernel_lines(Inquiry& in, const Strings& patterns) {
    Lookup<Strings> log = whole_log(in);
    if (log.unknown()) return log;
    Strings lines = log.value();
    std::erase_if(lines, [&](const std::string& line) { return !matches(line, patterns); });
    return Lookup<Strings>::unless_empty(lines);
}

Lookup<Strings> kernel_lines(Inquiry& in, const GpuView& gpu) {
    Lookup<Strings> log = whole_log(in);
    if (log.unknown()) return log;
    const Gpu& card = *gpu.facts;
    const Strings of_driver =
        card.on_pci ? in.knowledge.vendor(card.vendor_id).log : Strings{"*" + card.driver + card.expected_driver + "*"};
    const bool has_other_candidate = any(in.survey.gpus, [&](const GpuView& other) {
        return other.facts->vendor_id == card.vendor_id && other.status && &other != &gpu;
    });
    // A pasted text need not show where its only GPU of that maker sits.
    const bool has_no_address =
        card.id.starts_with('#') && std::ranges::count(in.host.gpus, card.vendor_id, &Gpu::vendor_id) == 1;
    Strings lines;
    std::string carried;  // A long message names its card on the first of its lines only.
    bool was_about_it = false;
    for (const std::string& line : log.value()) {
        const bool is_drivers = matches(line, of_driver);
        const std::string named = slot_named_in(line);
        const std::string slot = named.empty() && is_drivers ? carried : named;
        carried = is_drivers && !matches(line, {"*[.)!]"}) ? slot : "";
        // AMD's compute interface names a card by its model, but shows which ones it has left out.
        const bool is_left_out = card.kfd_target == "" && matches(line, {"*kfd*" + card.device_id + "*"});
        const bool is_about_it = slot.empty()
                                     ? contains(line, card.id) || is_left_out || (is_drivers && !has_other_candidate)
                                     : card.id.starts_with(slot) || (has_no_address && is_drivers);
        was_about_it = is_about_it || (was_about_it && named.empty() && line.starts_with("  "));
        if (was_about_it) lines.push_back(line);
    }
    return Lookup<Strings>::unless_empty(lines);
}

Strings refusals_of(Inquiry& in, const std::string& module) {
    if (has(in.host.modules.loaded, module)) return {};
    const auto of_module = [&](const std::string& words) { return replaced(module, "_", "[-_]") + ": " + words; };
    return kernel_lines(in, each(in.knowledge.tables().search.refusals, of_module)).or_empty();
}

bool log_was_unreadable(const Inquiry& in) {
    return in.host.sections.contains(name_of(Section::kernel_log)) && !in.host.kernel_log.present();
}

Messages quoted_log(const Inquiry& in, const Lookup<Strings>& lines) {
    if (lines.unknown() && log_was_unreadable(in))
        return {say("The kernel log is not readable here; \"sudo dmesg\" may say more.")};
    return each(in_context(split(in.host.kernel_log.text, "\n"), lines.or_empty()), [](const std::string& line) {
        return say("Kernel log: {line}", {{"line", trim(line)}});
    });
}

}  // namespace cldoctor
