// clinfo in its long, short, raw and JSON forms, and AMD's program of that name.
#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/lines.hpp"
#include "paste/listing.hpp"

namespace cldoctor {
namespace {

class ClinfoReader {
public:
    explicit ClinfoReader(PastedListing& listing) : listing_(listing) {}

    void operator()(const std::string& line) {
        if (line.starts_with('$') && listing_.extent.is_short_form) is_open_ = false;
        // With --raw, a line starts with a tag such as [POCL/0].
        read(trim(matches(line, {"[[]*/[0-9*]*[]] *"}) ? after(line, "] ") : line, "\""));
    }

private:
    void begin(std::optional<std::uint64_t> platforms = std::nullopt) {
        listing_.begin("clinfo", platforms);
        is_open_ = true;
        json_lists_ = 0;
        announced_.reset();
    }

    /// Two drivers can have one name. Each is named once for its properties, and once for its devices.
    void platform(const std::string& name) {
        const auto& platforms = listing_.platforms();
        const auto& counts = listing_.extent.counts;
        const Platform* known = first(platforms, [&](const Platform& one) {
            return one.name == name && !counts.contains(&one - platforms.data());
        });
        const bool is_new = known == nullptr || (counts.empty() && platforms.size() < listing_.extent.platforms);
        is_new ? listing_.add_platform(name) : listing_.turn_to(known - platforms.data());
    }

    void read(const std::string& line) {
        std::string value;
        const auto is = [&](std::initializer_list<const char*> labels) {
            return any(labels, [&](const char* label) {
                const auto found = labelled(line, label);
                if (found) value = before(*found, "\"");
                return found.has_value();
            });
        };
        if (is({"Number of platforms", "#PLATFORMS"}) && number_in(value)) {
            // Other programs print a count too, and go on in their own way.
            is_open_ = false;
            announced_ = number_in(value);
            if (announced_ == 0U || listing_.platforms().empty()) begin(announced_);
            return;
        }
        if (announced_ && is({"Platform Name", "CL_PLATFORM_NAME", "Device Name", "Number of devices"}))
            begin(announced_);
        if (contains(line, "\"platforms\"") && contains(line, "["))
            return begin(contains(line, "[ ]") || contains(line, "[]") ? std::optional<std::uint64_t>(0)
                                                                       : std::nullopt);
        if (matches(line, {"Platform #[0-9]: *", "Platform #[0-9][0-9]: *"})) {
            if (line.starts_with("Platform #0") || !listing_.is_of("clinfo")) begin();
            listing_.extent.is_short_form = true;
            return listing_.add_platform(after(line, ": "));
        }
        if (listing_.is_of("clinfo") && listing_.extent.is_short_form && is_open_ &&
            matches(line, {"*Device #[0-9]*: *"}))
            return listing_.device(after(line, ": "));
        if (is({"Platform Name", "CL_PLATFORM_NAME"}) && (!listing_.is_of("clinfo") || listing_.extent.is_short_form))
            begin();
        // A search through the output may leave only the devices' names.
        if (listing_.tools().empty() && line.starts_with("Device Name ")) begin();
        if (!listing_.is_of("clinfo") || !is_open_) return;
        // rocminfo's agents have rows of the same names.
        if (matches(line, {"NULL platform behavior*", "ICD loader properties*", "icd_loader*", "Agent [0-9]*"})) {
            is_open_ = false;
            if (json_lists_ > 0) listing_.extent.devices = listing_.device_count();
        } else if (is({"Platform Name", "CL_PLATFORM_NAME"})) {
            platform(before(value, " Platform Vendor"));  // Editors join lines.
        } else if (!line.starts_with("Platform Version:") && is({"Platform Version", "CL_PLATFORM_VERSION"})) {
            listing_.platform_version(value);  // AMD's clinfo has it before the name.
        } else if (line.starts_with("online") && json_lists_ < listing_.platforms().size()) {
            listing_.turn_to(json_lists_++);
        } else if (is({"Number of devices", "#DEVICES"}) && !listing_.platforms().empty()) {
            listing_.extent.counts[listing_.current()] = number_in(value).value_or(0);
        } else if (line.starts_with("ERROR: clGetDeviceIDs(-1)") && !listing_.platforms().empty()) {
            listing_.extent.counts[listing_.current()] = 0;
        } else if (is({"Device Name", "CL_DEVICE_NAME"})) {
            listing_.device(value);
        } else if (line.starts_with("Device Type:")) {  // AMD's clinfo starts a device with this, and names it later.
            listing_.device("");
            listing_.type(line);
        } else if (line.starts_with("Name:") || line.starts_with("Board name:")) {
            if (listing_.latest().name.empty()) listing_.latest().name = shortened(trim(after(line, ":")), 100);
        } else if (is({"Device Type", "CL_DEVICE_TYPE"})) {
            listing_.type(contains(line, "\"raw\" : 2") ? "CPU" : contains(line, "\"raw\" : 4") ? "GPU" : line);
        } else if (is({"Max memory allocation", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"})) {
            listing_.latest().largest_buffer = number_in(before(value, " ")).value_or(0);
        } else if (is({"Device Vendor", "CL_DEVICE_VENDOR", "Vendor"}) && listing_.latest().vendor.empty()) {
            listing_.latest().vendor = shortened(value, 100);
        }
    }

    PastedListing& listing_;
    bool is_open_ = false;
    std::size_t json_lists_ = 0;
    std::optional<std::uint64_t> announced_;  // The count of a listing whose first platform has not come yet.
};

}  // namespace

ListingReader clinfo_reader(PastedListing& listing) { return ClinfoReader(listing); }

}  // namespace cldoctor
