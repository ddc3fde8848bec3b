#include <cerrno>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/readers.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t most_pasted_nodes = 64;

bool is_id_of(const std::string& line, const std::string& user) {
    return line.starts_with("uid=") && before(line, " ").ends_with("(" + user + ")");
}

/// The names and numbers of the user's groups, by id or groups. Of several answers, the last counts.
std::optional<Strings> groups_in(const Strings& lines, const std::string& service) {
    std::optional<Strings> groups;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (is_id_of(lines[at], service)) continue;
        if (matches(lines[at], {"uid=[0-9]* gid=[0-9]*"})) groups = split(after(lines[at], "gid="), " =,()");
        if (matches(lines[at], {"uid=0[( ]*"})) groups.reset();
        if (at > 0 && lines[at - 1] == "$ groups" && !lines[at].starts_with('$')) groups = split(lines[at], " :");
    }
    return groups;
}

std::string octal_mode(const std::string& letters) {
    std::string mode;
    for (std::size_t at = 1; at < 10; at += 3) {
        mode += std::to_string((letters[at] == 'r' ? 4 : 0) + (letters[at + 1] == 'w' ? 2 : 0) +
                               (letters[at + 2] == 'x' ? 1 : 0));
    }
    return mode;
}

std::optional<Node> node_in(const std::string& line, const std::optional<Strings>& groups) {
    const Strings words = split(line);
    if (words.size() < 8 || !matches(words[0], {"c[r-][w-]???????*"})) return std::nullopt;
    const std::string name = file_name(words.back());
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    if (!has(Strings{"renderD", "kfd", "nvidia", "nvidiactl", "nvidia-uvm", "mali", "dxg"}, stem)) return std::nullopt;
    Node node{(stem == "renderD" ? "/dev/dri/" : "/dev/") + name, octal_mode(words[0])};
    // An access list may let the user in. And a group's name goes into a command, so only the usual ones are taken.
    const std::string& group = words[3];
    const auto number = number_in(group);
    if (matches(group, {"render", "video"})) node.group = group;
    if (!groups || words[0].ends_with('+') || words[2] != "root" ||
        !(number || matches(group, {"root", "render", "video"})))
        return node;
    node.group = number ? "" : group;
    node.group_id = group == "root" ? 0 : static_cast<std::uint32_t>(number.value_or(1));
    node.member_now = node.member_after_login = has(*groups, group);
    if (!matches(node.mode, {"??[67]"}) && !(node.member_now && matches(node.mode, {"?[67]?"}))) node.error = EACCES;
    return node;
}

/// The text does not show which render node is whose. That does not matter if the user may open none of them.
void give_render_nodes(const Post& post) {
    const auto renders = those(post.host.nodes, [](const Node& node) { return node.path.starts_with("/dev/dri/"); });
    if (renders.empty() || !all(renders, [](const Node* node) { return node->error == EACCES; })) return;
    for (Gpu& card : post.host.gpus) {
        if (has(post.knowledge.runtime("rusticl").kernel_drivers, card.driver)) card.node = renders.front()->path;
    }
}

}  // namespace

void read_node_lines(const Post& post) {
    const std::optional<Strings> groups = groups_in(post.lines, post.paste.service_user);
    std::vector<Node>& nodes = post.host.nodes;
    for (const std::string& line : post.lines) {
        for (const char* path : {"/dev/dri", "/dev/kfd"}) {
            if (matches(line, {"ls: *" + std::string(path) + "[':]*No such file*"})) add_once(post.paste.absent, path);
        }
        if (line.starts_with("Groups of the service: ")) post.paste.service_groups = split(after(line, ": "));
        if (!post.paste.service_user.empty() && line.starts_with(post.paste.service_user + " : "))
            post.paste.service_groups = split(after(line, " : "));
        if (is_id_of(line, post.paste.service_user)) post.paste.service_groups = split(after(line, "gid="), " =,()");
        const std::optional<Node> node = node_in(line, groups);
        if (!node || nodes.size() == most_pasted_nodes) continue;
        std::erase_if(nodes, [&](const Node& earlier) { return earlier.path == node->path; });
        nodes.push_back(*node);
    }
    // The same text may show the host's files and a container's.
    std::erase_if(post.paste.absent, [&](const std::string& path) {
        return any(nodes, [&](const Node& node) { return is_under(node.path, path); });
    });
    if (!nodes.empty() || !post.paste.absent.empty()) post.note("ls");
    if (has(post.answered, PostTopic::nodes)) post.mark_read(Section::nodes);
    const bool shows_user =
        groups || any(post.lines, [](const std::string& line) { return line.starts_with("uid=0"); });
    if (!nodes.empty() && shows_user) post.show(PostTopic::nodes);
    give_render_nodes(post);
}

}  // namespace cldoctor
