#include <utility>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/readers.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t most_pasted_drivers = 32;
const std::string pasted_vendors = "/etc/OpenCL/vendors";

class VendorsReader {
public:
    explicit VendorsReader(const Post& post) : post_(post), is_whole_(has(post.answered, PostTopic::drivers)) {}

    void read() {
        for (const std::string& line : post_.lines)  // NixOS has the folder below another.
            line.starts_with('$') ? read_command(line)
                                  : read_output(replaced(line, "/run/opengl-driver/etc/", "/etc/"));
        if (folder_.files.empty() && !is_whole_) return;
        post_.host.registry = {folder_};
        post_.note("the vendors folder");
        if (!is_whole_) return;
        post_.show(PostTopic::drivers);
        // A file that could not be read may be anyone's, and some distributions' loaders read another folder.
        if (folder_.state != State::unreadable && !matches(post_.host.system.distribution.id, {"opensuse*", "nixos"}))
            post_.mark_read(Section::registry);
    }

private:
    IcdFile* add(const std::string& name, const std::string& library) {
        if (!is_plain_path(name) || !name.ends_with(".icd") || folder_.files.size() == most_pasted_drivers)
            return nullptr;
        const std::string path = pasted_vendors + "/" + file_name(name);
        IcdFile* file = first(folder_.files, [&](const IcdFile& known) { return known.path == path; });
        if (folder_.state == State::absent) folder_.state = State::present;
        if (file == nullptr) file = &folder_.files.emplace_back(IcdFile{path});
        if (is_plain_path(library) && contains(library, ".so")) file->content = {State::present, library};
        return file;
    }

    /// A line as "cat -A" shows it, without its dollar sign.
    void add_exactly(const std::string& name, const std::string& shown) {
        IcdFile* file = add(name, "");
        if (file == nullptr) return;
        const std::string earlier = has(exact_, file->path) ? file->content.text : "";
        add_once(exact_, file->path);
        const std::string line = replaced(replaced(replaced(shown, "M-oM-;M-?", "\uFEFF"), "^M", "\r"), "^I", "\t");
        file->content = {State::present, shortened(earlier + line + "\n", 300)};
    }

    void read_command(const std::string& line) {
        const std::string last = line.substr(line.rfind(' ') + 1);
        is_whole_ = is_whole_ || (is_listing_ && is_first_ && line == "$");
        is_listing_ = matches(line, {"$* l[sl] *", "$* tree *"}) &&
                      matches(last, {pasted_vendors, pasted_vendors + "/", pasted_vendors + "/[*]*"});
        is_first_ = true;
        file_ = matches(line, {"$* cat *"}) && last.starts_with(pasted_vendors) ? last : "";
    }

    void read_output(const std::string& line) {
        const std::string file = std::exchange(file_, "");
        is_first_ = false;
        if (matches(line, {"[a-z]*: *" + pasted_vendors + "*No such file or directory"})) {
            // Only the folder's own absence, or that of all its files, shows that there are none.
            if (matches(after(line, pasted_vendors), {"[':]*", "/[':*]*"})) is_whole_ = true;
            if (is_whole_ && folder_.files.empty()) folder_.state = State::absent;
        } else if (matches(line, {"[a-z]*: *" + pasted_vendors + "*Permission denied"})) {
            folder_.state = State::unreadable;
            folder_.error = shortened(line, 200);
        } else if (matches(line, {"==> " + pasted_vendors + "/* <=="})) {
            file_ = split(line)[1];
            is_whole_ = true;
            add(file_, "");
        } else if (matches(line, {pasted_vendors + "/*.icd:*$"})) {
            add_exactly(before(line, ":"), after(line.substr(0, line.size() - 1), ":"));
        } else if (matches(line, {pasted_vendors + "/*.icd:*"})) {
            add(before(line, ":"), trim(after(line, ":")));
        } else if (contains(file, "*") && is_plain_path(line) && contains(line, ".so")) {
            // The file's name is made up, so it must not be blamed for naming a loader.
            add(before(file_name(line), ".") + ".icd", contains(line, "libOpenCL.") ? "" : line);
            file_ = file;
        } else if (!file.empty()) {
            add(file, line);
        } else if (is_listing_) {
            is_listing_ = matches(line, {"*.icd*", "total *", "d[r-]*", pasted_vendors + "*"});
            is_whole_ = is_whole_ || is_listing_;
            for (const std::string& word : split(line)) add(word, "");
        }
    }

    const Post& post_;
    IcdFolder folder_{pasted_vendors, pasted_vendors, State::present};
    bool is_whole_;
    bool is_listing_ = false;  // The lines are those of ls.
    bool is_first_ = false;    // Nothing has followed the last command yet.
    Strings exact_;            // The files whose every byte has been shown.
    std::string file_;         // The one whose content comes next.
};

void read_ldconfig(const Post& post, const std::string& line) {
    if (!matches(line, {"lib*.so* (libc6,*64*) => /*"}) || post.host.libraries.size() == most_pasted_drivers) return;
    const std::string path = after(line, "=> ");
    const bool is_loader = matches(file_name(path), {"libOpenCL.so", "libOpenCL.so.1"});
    if (!is_plain_path(path) || (!is_loader && post.knowledge.runtime_of_library(path).empty())) return;
    post.host.libraries.push_back(
        {.path = path, .real_path = path, .state = State::present, .reach = Reach::cache, .elf = ElfKind::native});
    post.note("ldconfig");
}

/// From the answers on Flatpak's runtimes and on what a program loads.
void read_programs_line(const Post& post, const std::string& line) {
    const auto take = [&](PostTopic topic, const char* pattern, Strings& list, const char* tool) {
        const std::string word = line.substr(line.rfind(' ') + 1);
        if (!has(post.answered, topic) || !matches(line, {pattern}) || list.size() == 2 * most_pasted_drivers) return;
        if (is_plain_path(word)) add_once(list, word);
        post.note(tool);
    };
    take(PostTopic::flatpak, "org.freedesktop.Platform.GL.*", post.paste.flatpak_runtimes, "flatpak");
    if (has(post.answered, PostTopic::flatpak) && matches(line, {"Inside: /", "Inside: / *"}))
        post.paste.inside = split(after(line, " "));
    take(PostTopic::libraries, "Loaded: /*", post.paste.loaded, "LD_DEBUG");
    take(PostTopic::libraries, "Sought: *", post.paste.sought, "LD_DEBUG");
}

/// A link that leads nowhere is marked N. BusyBox's find knows no such mark.
void read_found_files(const Post& post) {
    if (!has(post.answered, PostTopic::files) || any(post.lines, [](const std::string& line) {
            return line.starts_with("find: ") && !matches(line, {"*No such file*", "*Permission denied"});
        }))
        return;
    Strings& found = post.paste.found.emplace();
    for (const std::string& line : post.lines) {
        Strings words = split(line);
        words.resize(3);
        if (words[0] != "Found:" || !words[2].starts_with('/') || !is_plain_path(words[2])) continue;
        Strings& list = words[1] == "N" ? post.paste.dead_links : found;
        if (matches(words[1], {"[fN]"}) && list.size() < 2 * most_pasted_drivers) list.push_back(words[2]);
    }
    post.note("find");
}

}  // namespace

void read_driver_lines(const Post& post) {
    VendorsReader(post).read();
    read_found_files(post);
    for (const std::string& line : post.lines) {
        read_ldconfig(post, line);
        read_programs_line(post, line);
    }
}

}  // namespace cldoctor
