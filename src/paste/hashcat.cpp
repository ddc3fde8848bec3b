// hashcat -I, and the list with which each of its runs starts.
#include "base/text.hpp"
#include "paste/lines.hpp"
#include "paste/listing.hpp"

namespace cldoctor {
namespace {

/// The banner has a platform's version and vendor, but not its name.
std::string banners_platform(const std::string& line) {
    if (contains(line, "NVIDIA")) return "NVIDIA CUDA";
    if (contains(line, "AMD-APP")) return "AMD Accelerated Parallel Processing";
    if (contains(line, "The pocl project")) return "Portable Computing Language";
    if (contains(line, "OpenCL 1.1 Mesa")) return "Clover";
    return contains(line, " [") ? trim(line.substr(line.rfind('[')), "[]") : before(after(line, ": "), ", skipped");
}

/// Mesa's names end in a list of versions, with commas like those that follow a name.
std::string banners_device(const std::string& line) {
    const std::string name = before(after(line, ": "), ", ");
    return contains(name, " (") && !contains(name.substr(name.rfind(" (")), ")") ? name.substr(0, name.rfind(" ("))
                                                                                 : name;
}

/// Returns whether the next lines are the devices of an OpenCL platform. Those of CUDA and HIP look the same.
bool read_banner(PastedListing& listing, const std::string& line, bool is_in_opencl) {
    if (matches(line, {"OpenCL API (*Platform #[0-9]*", "OpenCL Platform #[0-9]*: *"})) {
        if (!listing.is_of("hashcat") || contains(line, "Platform #1")) listing.begin("hashcat");
        listing.add_platform(banners_platform(line));
        return true;
    }
    if (is_in_opencl && matches(line, {"[*-] Device #[0-9]*: *, *MCU", "[*] Device #[0-9]*: *, skipped*"}))
        listing.device(banners_device(line));
    return is_in_opencl && matches(line, {"==*", "[*-] Device #*"});
}

}  // namespace

ListingReader hashcat_reader(PastedListing& listing) {
    return [&listing, is_naming_platform = false, is_in_banner = false](const std::string& line) mutable {
        is_in_banner = read_banner(listing, line, is_in_banner);
        if (line == "OpenCL Info:" || (!listing.is_of("hashcat") && line.starts_with("OpenCL Platform ID #")))
            listing.begin("hashcat");
        if (!listing.is_of("hashcat")) return;
        if (line.starts_with("OpenCL Platform ID #")) listing.extent.is_short_form = is_naming_platform = true;
        if (line.starts_with("Backend Device ID #") && listing.extent.is_short_form) {
            is_naming_platform = false;
            listing.device("");
        }
        if (const auto name = labelled(line, "Name"); name && listing.extent.is_short_form && line.starts_with("Name."))
            is_naming_platform ? listing.platform(*name) : void(listing.latest().name = shortened(*name, 100));
        if (line.starts_with("Type.")) listing.type(line);
    };
}

}  // namespace cldoctor
