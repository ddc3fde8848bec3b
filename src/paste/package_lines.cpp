#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/readers.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t most_pasted_packages = 64;

/// The name and the version, where the line's shape shows that the package is installed.
Strings installed_in(const std::string& line, bool was_asked) {
    const Strings words = split(line);
    if (matches(line, {"[ih]i * [0-9]*"})) return {before(words[1], ":"), words[2]};
    // APT has the name first, and then the architecture. pacman has the repository first.
    if (matches(line, {"*/* [0-9]* [[]installed*"}))
        return {matches(words[2], {"[[(]*"}) ? file_name(words[0]) : before(words[0], "/"), words[1]};
    if (words.size() == 3 && matches(line, {"*.x86_64 [0-9]* @*", "*.aarch64 [0-9]* @*"}))
        return {words[0].substr(0, words[0].rfind('.')), words[1]};
    if (matches(line, {"i | * | package | [0-9]*", "i+ | * | package | [0-9]*"})) {
        if (const Strings cells = split(line, "| "); cells.size() > 3) return {cells[1], cells[3]};
    }
    if (words.size() == 2 && matches(words[1], {"[0-9]*-[0-9]*"}) &&
        (!contains(line, "/") || line.starts_with("local/")))
        return {file_name(words[0]), words[1]};
    if (matches(line, {"*[[]ALPM[]] upgraded * (* -> *)"}))
        return {before(after(line, "upgraded "), " "), trim(words.back(), ")")};
    // As rpm prints it, and as pacman names its records.
    Strings parts = split(line, "-");
    if (words.size() != 1 || parts.size() < 3 || !(was_asked || matches(line, {"*.x86_64", "*.aarch64"}))) return {};
    const std::string version = parts[parts.size() - 2];
    parts.resize(parts.size() - 2);
    return {join(parts, "-"), version};
}

bool is_loaders_package(const std::string& name, const Knowledge& knowledge) {
    return any(knowledge.tables().distribution, [&](const auto& entry) {
        const Offer* offer = lookup(entry.second.packages, "loader");
        return offer != nullptr && has(offer->names, name);
    });
}

}  // namespace

void read_package_lines(const Post& post) {
    Packages& packages = post.host.packages;
    for (const std::string& line : post.lines) {
        const Strings found = installed_in(line, has(post.answered, PostTopic::packages));
        if (!found.empty() && is_loaders_package(found[0], post.knowledge) && !matches(line, {"*i386*", "*armhf*"}))
            post.paste.has_loaders_package = true;
        if (found.empty() || packages.list.size() == most_pasted_packages ||
            matches(found[0], {"*[!A-Za-z0-9_.+-]*"}) || !any(post.knowledge.tables().runtime, [&](const auto& entry) {
                return matches(found[0], entry.second.packages);
            }))
            continue;
        std::erase_if(packages.list, [&](const Package& earlier) { return earlier.name == found[0]; });
        packages.list.push_back({found[0], version_in(found[1].substr(found[1].find(':') + 1))});
    }
    if (packages.list.empty()) return;
    packages.state = State::present;
    post.mark_read(Section::packages);
    // A few packages that the poster has picked are not the list.
    if (any(post.lines, [](const std::string& line) { return matches(lower(line), {"$* | *grep *opencl*"}); }))
        post.show(PostTopic::packages);
    post.note("the package list");
}

}  // namespace cldoctor
