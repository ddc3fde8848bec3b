#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/readers.hpp"
#include "paste/recogniser.hpp"
#include "paste/stacks.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t most_pasted_log_lines = 100;
constexpr std::size_t longest_log_excerpt = 7;
constexpr std::size_t most_pasted_messages = 24;

/// The oldest of those that are like the newest, so that a flood pushes no other fault out. Otherwise the oldest.
void drop_one_event(std::vector<LogEvent>& events) {
    const std::string newest = before(events.back().line, ",");
    const auto alike = std::find_if(events.begin(), events.end() - 1,
                                    [&](const LogEvent& event) { return before(event.line, ",") == newest; });
    events.erase(alike != events.end() - 1 ? alike : events.begin());
}

void read_kernel_log_lines(const Post& post) {
    const SearchConfig config = post.knowledge.search_config();
    Strings log;
    for (const std::string* line : those(post.lines, is_kernel_line)) {
        if (!matches(*line, config.kernel_log) && !matches(*line, config.events)) continue;
        log.push_back(shortened(*line, 300));
        if (matches(*line, config.events)) post.host.events.push_back({log.back()});
        if (log.size() > most_pasted_log_lines) log.erase(log.begin());
        if (post.host.events.size() > most_pasted_log_lines) drop_one_event(post.host.events);
    }
    if (log.empty()) return;
    post.host.kernel_log = {State::present, join(log, "\n")};
    post.mark_read(Section::kernel_log);
    if (log.size() > longest_log_excerpt) post.show(PostTopic::log);
    post.note("the kernel log");
}

void read_own_findings(const Post& post) {
    std::string severity;
    for (const std::string& line : post.lines) {
        if (const std::string lead = trim(before(line, ":"), "*"); matches(lead, {"error", "warning", "note"}))
            severity = lead;
        const std::string last = trim(line.substr(line.rfind(' ') + 1), "[]()`");
        if (!severity.empty() && matches(line, {"*[])]"}) && post.knowledge.tables().finding.contains(last)) {
            post.paste.reported[last] = severity;
            post.note("cldoctor");
        }
        if (matches(line, {"cldoctor [0-9]* on *, Linux *"})) post.note("cldoctor");
    }
}

/// What was running when a line was printed, as far as the lines before it tell.
struct Running {
    bool is_clinfo = false;
    std::string driver;  // The one that is being loaded, or whose needs ldd lists.

    void follow(const std::string& line, const Knowledge& knowledge) {
        if (line.starts_with('$')) {
            const std::string last = line.substr(line.rfind(' ') + 1);
            *this = {matches(line + " ", {"*[ /]clinfo *"}) && !contains(line, " install "),
                     contains(line, " ldd ") && !knowledge.runtime_of_library(last).empty() ? last : ""};
        } else if (line.starts_with("Trial of loading: LD_PRELOAD=")) {
            *this = {false, after(line, "=")};
        } else if (matches(line, {"Number of platforms*", "Platform #0: *"})) {
            is_clinfo = true;
        } else if (matches(line, {"ICD loader *", "Ended: *", "Loaded: *", "Says: *", "Sought: *",
                                  std::string(answer_mark) + "*"})) {
            *this = {};
        }
    }
};

/// Whether the line could be clinfo's, so that a crash straight after it is clinfo's too. In doubt it is not.
bool is_clinfos_row(const std::string& line, const Phrases& phrases) {
    if (matches(line, {"$*", "*Device #[0-9]*: *", "cl_*", "__opencl*"})) return true;
    return matches(line, {"[A-Z(]*"}) && !matches(line, {"*[.:?!]"}) && !has_phrase(line, phrases.sentence);
}

/// An answer of one word says something only together with its command.
std::optional<PastedLine> recognise_answer(const std::string& command, const std::string& line,
                                           const Knowledge& knowledge) {
    if (!command.starts_with("$ ") || contains(line, " ")) return std::nullopt;
    const std::string both = command + ": " + line;
    const auto* entry = first(knowledge.tables().saying, [&](const auto& known) {
        return any(known.second.patterns,
                   [&](const std::string& pattern) { return pattern.starts_with('$') && matches(both, {pattern}); });
    });
    return entry != nullptr ? std::optional(PastedLine{LineKind::saying, entry->first, both}) : std::nullopt;
}

/// Knows the messages that no longer hold, or only follow from another.
class Irrelevant {
public:
    explicit Irrelevant(const Post& post) : post_(post) {}

    bool operator()(const PastedLine& found, std::size_t at) {
        return is_past(post_.lines, at, post_.phrases()) || is_uncaught_error(found, at) ||
               (is_logged_crash(found.text) && !post_.mentions("crash")) ||
               (found.kind == LineKind::saying && at < end_of(found.key));
    }

private:
    /// The C++ bindings throw where a call fails, and AMD's clinfo does not catch that.
    bool is_uncaught_error(const PastedLine& found, std::size_t at) const {
        return found.kind == LineKind::crash && at > 0 && matches(post_.lines[at - 1], {"what(): cl[A-Z]*"});
    }

    /// The number of the last line that ends a saying, or 0.
    std::size_t end_of(const std::string& key) {
        const auto [entry, is_new] = ends_.try_emplace(key);
        for (std::size_t at = 0; is_new && at < post_.lines.size(); ++at) {
            if (matches(post_.lines[at], post_.knowledge.tables().saying.at(key).ended_by)) entry->second = at;
        }
        return entry->second;
    }

    const Post& post_;
    std::map<std::string, std::size_t> ends_;
};

/// Each message once. A title only retells what a later line shows in full.
void add_line(const Post& post, const PastedLine& line) {
    PastedLine* same = first(post.paste.lines, [&](const PastedLine& known) {
        return known.kind == line.kind && known.key == line.key &&
               (known.kind != LineKind::crash || known.is_of_a_driver == line.is_of_a_driver) &&
               (known.kind != LineKind::linker || known.text == line.text);
    });
    if (same == nullptr)
        post.paste.lines.push_back(line);
    else if (same->text == post.lines.front())
        *same = line;
}

}  // namespace

void read_messages(const Post& post) {
    read_kernel_log_lines(post);
    read_own_findings(post);
    // Then one program's error says nothing of what others get.
    const bool something_works = post.mentions("works");
    Running running;
    Irrelevant is_irrelevant(post);
    Outcome& listing = post.facts.outcomes.front();
    for (std::size_t at = 0; at < post.lines.size(); ++at) {
        running.follow(post.lines[at], post.knowledge);
        const std::string line = post.lines[at].starts_with("Says: ") ? after(post.lines[at], " ") : post.lines[at];
        // clinfo tries calls that fail on healthy machines too, and ls is asked for files that few machines have.
        if (matches(line, {"$*", "ls: *", "cl*(NULL, *", "*<*: get *CL_* : error -30>*", "*may cause *CL_*"}) ||
            post.paste.lines.size() == most_pasted_messages)
            continue;
        std::optional<PastedLine> found = recognise(line, post.knowledge, Setting::post);
        if (!found && at > 0) found = recognise_answer(post.lines[at - 1], line, post.knowledge);
        if (!found)
            running.is_clinfo =
                running.is_clinfo && (is_clinfos_row(line, post.phrases()) || line.starts_with("terminate called"));
        if (!found || found->kind == LineKind::event || is_irrelevant(*found, at)) continue;
        found->text = shortened(found->text, 300);
        if (is_logged_crash(line)) running = {};
        if (found->kind == LineKind::linker && !running.driver.empty()) found->key = running.driver;
        // The linker names the program whose start it stops.
        if (found->kind == LineKind::linker && found->key == "program")
            running.is_clinfo = line.starts_with("clinfo: symbol lookup");
        found->is_of_a_driver = found->is_of_a_driver || !running.driver.empty() ||
                                (running.is_clinfo && (found->kind != LineKind::linker || !found->key.empty())) ||
                                (found->kind == LineKind::crash && contains(line, "clinfo"));
        if (found->kind == LineKind::crash && running.is_clinfo) {
            listing.fate.ending = Ending::not_run;
            post.show(PostTopic::devices);
        }
        const bool lists_nothing = (!something_works || running.is_clinfo || contains(line, "umber of platforms")) &&
                                   found->kind == LineKind::saying &&
                                   post.knowledge.tables().saying.at(found->key).lists_nothing;
        if (lists_nothing && !post.paste.is_mixed && listing.seen.platforms.empty()) {
            listing.fate.ending = Ending::completed;
            if (running.is_clinfo || matches(lower(line), {"number of platforms*", "*clinfo*number of platforms*"}))
                post.paste.lister = "clinfo";
        }
        if (matches(line, {"Number of platforms*"})) continue;
        add_line(post, *found);
        post.note("error messages");
    }
    if (const auto crash = post.mentions("crash") ? crash_in_stack(post.lines) : std::nullopt) {
        post.paste.lines.push_back(*crash);
        post.note("a backtrace");
    }
}

}  // namespace cldoctor
