// The package managers as people type them, where it is not known which one a machine has.
#pragma once

#include "base/text.hpp"

namespace cldoctor {

inline constexpr const char* listing_by_any_manager = "(dpkg -l || rpm -qa || ls /var/lib/*/local)";
inline constexpr const char* logs_of_any_manager = "/var/log/dpkg.log /var/log/pacman.log /var/log/dnf.rpm.log";

inline bool is_typed_installation(const std::string& line) { return matches(line, {"* install *", "*pacman -S*"}); }

/// The programs that install packages, as patterns for a shell's case.
inline constexpr std::string_view programs_of_any_manager = "apt|apt-g*|dpkg|dnf|yum|rpm|pacm*|paru|yay|zypp*";

}  // namespace cldoctor
