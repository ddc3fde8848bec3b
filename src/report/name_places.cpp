#include "report/name_places.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cldoctor {
namespace {

constexpr std::size_t longest_lead = 512;
/// A name of this many letters is seldom the start or the end of another word.
constexpr std::size_t telling_length = 5;

unsigned char byte_at(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\0'; }
bool is_letter_at(std::string_view text, std::size_t at) { return std::isalpha(byte_at(text, at)) != 0; }
bool is_digit_at(std::string_view text, std::size_t at) { return std::isdigit(byte_at(text, at)) != 0; }
bool splits_letters(std::string_view text, std::size_t at) {
    return is_letter_at(text, at - 1) && is_letter_at(text, at);
}
bool splits_digits(std::string_view text, std::size_t at) { return is_digit_at(text, at - 1) && is_digit_at(text, at); }

std::string_view lead_of(std::string_view text, std::size_t at) {
    return text.substr(0, at).substr(at - std::min(at, longest_lead));
}

/// The letters that end, or start, at this place.
std::string letters_before(std::string_view text, std::size_t at) {
    const std::string_view lead = lead_of(text, at);
    std::size_t start = lead.size();
    while (is_letter_at(lead, start - 1)) --start;
    return lower(lead.substr(start));
}
std::string letters_from(std::string_view text, std::size_t at) {
    std::size_t end = at;
    while (end - at < longest_lead && is_letter_at(text, end)) ++end;
    return lower(text.substr(at, end - at));
}

bool has_word(std::string_view text, std::string_view word) {
    const auto is_edge = [&](std::size_t at) { return !splits_letters(text, at) && !splits_digits(text, at); };
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
        if (is_edge(at) && is_edge(at + word.size())) return true;
    }
    return false;
}

/// The start of the path that this place lies in. Nothing outside a path.
std::string_view path_before(std::string_view text, std::size_t at) {
    const std::string_view lead = lead_of(text, at);
    const std::string_view word = lead.substr(lead.find_last_of(" \t\r\n:;='\"`([<,") + 1);
    const std::size_t slash = word.find('/');
    if (slash == std::string_view::npos) return "";
    if (matches(std::string(word.substr(0, slash)), {"", "-[A-Za-z]*"})) return word.substr(slash);
    return matches(std::string(word), {"./*", "../*", "~*", "$*"}) ? word : "";
}

bool lies_in(std::string_view path, const Strings& folders) {
    return any(folders, [&](const std::string& folder) { return is_under(path, folder); });
}

/// Where administrators and vendors both choose names.
bool is_add_on_path(std::string_view path) { return lies_in(path, {"/opt", "/usr/local"}); }

bool is_system_path(std::string_view path) {
    static const Strings folders{"/usr", "/lib", "/lib32", "/lib64", "/etc",  "/sys", "/dev",       "/proc",
                                 "/opt", "/bin", "/sbin",  "/boot",  "/snap", "/nix", "/var/cache", "/var/log"};
    return path.starts_with("/run/opengl-driver") || path.starts_with("/var/lib/dkms") ||
           path.starts_with("/var/lib/flatpak") || lies_in(path, folders);
}

/// What people put beside their names to name a folder.
bool is_folder_word(const std::string& word) {
    static const Strings words = split(
        "app apps backup bak bin box build builds cache cl code copy data dev dir disk drivers env envs files home "
        "laptop lib libs local my new ocl old opencl pc proj project projects runs scratch sdk soft software src stuff "
        "sw temp test tests tmp tools venv work");
    return has(words, word);
}

/// Whether a name with more letters around it is still a name: annlibs, but not annex.
bool is_glued_name(std::string_view text, std::size_t at, std::size_t end, std::string_view vocabulary) {
    const std::string name = lower(text.substr(at, end - at));
    const std::string head = splits_letters(text, at) ? letters_before(text, at) : "";
    const std::string tail = splits_letters(text, end) ? letters_from(text, end) : "";
    if (has_word(vocabulary, head + name + tail)) return false;
    const auto is_hump = [&](std::size_t place) {
        return std::islower(byte_at(text, place - 1)) != 0 && std::isupper(byte_at(text, place)) != 0;
    };
    // Two letters after a word are more often its ending: tested, for the user ed.
    const bool starts_well = head.empty() || (name.size() > 2 && (is_folder_word(head) || is_hump(at)));
    const bool ends_well = tail.empty() || is_folder_word(tail) || is_hump(end);
    return name.size() >= telling_length ? starts_well || ends_well : starts_well && ends_well;
}

}  // namespace

Rarity rarity_of(std::string_view name, std::string_view vocabulary) {
    if (name.size() == 1 || has_word(vocabulary, lower(name))) return Rarity::common;
    // A short hexadecimal name may be a PCI id or part of a version. A long one, such as a container's, is not.
    if (name.size() < 6 && number_in(name, 16))
        return matches(std::string(name), {"*[0-9]*"}) ? Rarity::common : Rarity::brief;
    return name.size() == 2 ? Rarity::brief : Rarity::distinct;
}

bool stands_as_name(std::string_view text, std::size_t at, std::size_t end, Rarity rarity,
                    std::string_view vocabulary) {
    if (splits_digits(text, at) || splits_digits(text, end)) return false;
    const bool is_glued = splits_letters(text, at) || splits_letters(text, end);
    if (!is_glued && rarity == Rarity::distinct) return true;
    const std::string_view path = path_before(text, at);
    // With the name, as /dev is no folder of the user dev's.
    const bool is_private =
        !path.empty() && !is_system_path(path) &&
        !(path == "/" && !is_glued && is_system_path("/" + std::string(text.substr(at, end - at)) + "/"));
    const bool may_be_private = is_private || is_add_on_path(path);
    if (is_glued) return rarity != Rarity::common && may_be_private && is_glued_name(text, at, end, vocabulary);

    const std::string_view lead = lead_of(text, at);
    const unsigned char previous = byte_at(text, at - 1);
    const unsigned char next = byte_at(text, end);
    if (previous == '@' || next == '@' || previous == '~') return true;
    if (lead.ends_with("user=") || lead.ends_with("host=") || lead.ends_with("hostname=")) return true;
    if (previous != '/' && previous != '-' && previous != '_') return false;
    if (rarity == Rarity::brief) return may_be_private;
    // The checks need names such as mesa.icd and nvidia-opencl, wherever they lie.
    const bool names_folder = (next == '_' || next == '-') && !matches(letters_from(text, end + 1), {"*cl"}) &&
                              is_folder_word(letters_from(text, end + 1));
    return is_private && (!continues_name(text, end) || names_folder);
}

bool continues_name(std::string_view text, std::size_t at) {
    const unsigned char next = byte_at(text, at);
    return std::isalnum(next) != 0 || next == '-' || next == '_' ||
           (next == '.' && std::isalnum(byte_at(text, at + 1)) != 0);
}

std::size_t personal_folder_length(std::string_view text, std::size_t at) {
    if (byte_at(text, at - 1) != '/') return 0;
    const std::string_view lead = lead_of(text, at);
    const std::string_view rest = text.substr(at, longest_lead);
    const std::string name(rest.substr(0, rest.find_first_of("/:;,'\") \t\r\n")));
    if (lead.ends_with("/home/") || lead.ends_with("/Users/") || lead.ends_with("/run/media/")) return name.size();
    const std::string path(path_before(text, at));
    if (path == "/media/")
        return matches(name, {"cdrom*", "floppy*", "usb", "usb[0-9]*", "sd[a-z][0-9]"}) ? 0 : name.size();
    return matches(path, {"/home[0-9s]/", "/users/", "/var/mail/", "/var/spool/mail/"}) ? name.size() : 0;
}

bool reads_as_version(std::string_view text, std::size_t at, std::size_t end) {
    const std::string numbers(text.substr(at, end - at));
    const std::string_view lead = lead_of(text, at);
    const unsigned char next = byte_at(text, end);
    if (matches(numbers, {"192.168.*", "169.254.*", "172.1[6-9].*", "172.2[0-9].*", "172.3[01].*"})) return false;
    if (lead.ends_with('.') || lead.ends_with('-') || lower(lead).ends_with("version ")) return true;
    if (std::isalnum(next) != 0 || next == '-' || next == '+' || next == '~') return true;
    // In a path, only a URL's host, a bare file name and what lies in a folder of mounts are named for machines.
    const std::string path(path_before(text, at));
    if (path.empty() || (path.starts_with("//") && !contains(path.substr(2), "/"))) return false;
    const std::string folder = file_name(folder_of(path));
    return !matches(folder, {"", ".", "net", "mnt", "media", "misc", "nfs*", "smb*", "cifs", "sshfs", "gvfs", "hosts"});
}

}  // namespace cldoctor
