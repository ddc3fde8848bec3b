#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/readers.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t most_pasted_rules = 8;

Strings gpu_modules(const Knowledge& knowledge) {
    Strings modules;
    for (const auto& entry : knowledge.tables().runtime) {
        for (const std::string& module : entry.second.kernel_drivers) add_once(modules, module);
    }
    return modules;
}

/// People also quote the words that they have tried, so a lone word counts only as an answer.
Strings boot_words_in(const Post& post, const std::string& line) {
    if (matches(line, {"BOOT_IMAGE=*", "parameters: *"})) return split(line);
    return has(post.answered, PostTopic::modules) ? Strings{line} : Strings();
}

std::vector<ModuleRule> rules_in(const Post& post, const std::string& line, const Strings& modules) {
    std::vector<ModuleRule> rules;
    const Strings words = boot_words_in(post, line);
    if (has(words, "nomodeset")) rules.push_back({.kind = RuleKind::nomodeset, .text = "nomodeset"});
    for (const std::string& module : modules) {
        for (const auto& [kind, word] : {std::pair{RuleKind::blacklist, "modprobe.blacklist=" + module},
                                         {RuleKind::modeset_off, module + ".modeset=0"}}) {
            if (has(words, word)) rules.push_back({.kind = kind, .module = module, .text = word});
        }
        // As grep prints it, with or without the line's number.
        if (const std::string file = before(line, ":");
            line.ends_with(":blacklist " + module) && matches(file, {"/etc/modprobe.d/*.conf"}) && is_plain_path(file))
            rules.push_back({RuleKind::blacklist, module, file, number_in(before(after(line, ":"), ":")).value_or(0),
                             "blacklist " + module});
    }
    return rules;
}

/// "amdgpu/6.7.0, 6.8.0-40-generic, x86_64: installed", and "amdgpu, 1.9-211: added" before DKMS 3.
void read_dkms(const Post& post, const Strings& modules) {
    const auto uname = std::find_if(post.lines.rbegin(), post.lines.rend(), [](const std::string& line) {
        return matches(line, {"Linux [3-9].*"}) && split(line).size() == 2;
    });
    if (uname == post.lines.rend() || !has(post.answered, PostTopic::modules)) return;
    const Strings since(uname.base(), post.lines.end());
    for (const std::string& module : modules) {
        // Distributions add a word for the branch. nvidia-fs is another module.
        const auto states = those(since, [&](const std::string& line) {
            const std::string rest = line.starts_with(module) ? line.substr(module.size()) : "";
            return matches(rest, {"[/,]*", "-current*", "-open*", "-srv*", "-tesla*", "-legacy*", "-[0-9]*"}) &&
                   matches(rest, {"*: added*", "*: built*", "*: installed*"});
        });
        if (!states.empty() && !any(states, [&](const std::string* line) {
                return contains(*line, ", " + after(*uname, " ") + ", ") && contains(*line, ": installed");
            }))
            post.paste.unbuilt.push_back(module);
    }
}

}  // namespace

void read_module_lines(const Post& post) {
    const Strings modules = gpu_modules(post.knowledge);
    std::vector<ModuleRule>& rules = post.host.modules.rules;
    for (const std::string& line : post.lines) {
        if (rules.size() < most_pasted_rules && matches(line, {"*modeset*", "*blacklist*"}))
            append(rules, rules_in(post, line, modules));
    }
    read_dkms(post, modules);
}

}  // namespace cldoctor
