#include "base/lists.hpp"
#include "base/text.hpp"
#include "paste/shown_gpus.hpp"

namespace cldoctor {
namespace {

/// "01:00.0", "0000:01:00.0" or nvidia-smi's "00000000:01:00.0", in full. Empty for any other word.
std::string address_from(const std::string& word) {
    const Strings parts = split(lower(word), ":.");
    if (!matches(word, {"*[0-9a-fA-F][0-9a-fA-F]:[0-9a-fA-F][0-9a-fA-F].[0-7]"}) || parts.size() > 4 ||
        parts.size() < 3)
        return "";
    const auto part = [&](std::size_t from_end) {
        return from_end < parts.size() ? number_in(parts[parts.size() - 1 - from_end], 16) : 0;
    };
    return part(3) && part(2) && *part(3) <= 0xffff && *part(2) <= 0xff
               ? pci_address(*part(3), *part(2), part(1).value_or(0), part(0).value_or(0))
               : "";
}

/// The words after inxi's "key:", up to its next key.
std::string inxi_value(const std::string& entry, const std::string& key) {
    Strings words = split(after(entry, " " + key + ": "));
    words.erase(std::find_if(words.begin(), words.end(), [](const std::string& word) { return word.ends_with(':'); }),
                words.end());
    return join(words, " ");
}

class HardwareReader {
public:
    explicit HardwareReader(const Post& post) : post_(post), lines_(post.lines), names_(post.names), gpus_(post) {}

    void read() {
        for (std::size_t at = 0; at < lines_.size(); ++at) {
            if (lines_[at].starts_with(answer_mark) && has(split(lines_[at]), name_of(PostTopic::gpus)))
                answer_end_ = at;
        }
        bool is_about_graphics = true;
        for (at_ = 0; at_ < lines_.size(); ++at_) {
            const std::string& line = lines_[at_];
            if (const std::string address = address_from(before(line, " ")); !address.empty())
                read_lspci(address, after(line, " "));
            if (matches(line, {"Graphics:*", "Audio:*", "Network:*", "Bluetooth:*", "RAID:*", "USB:*", "Battery:*"}))
                is_about_graphics = line.starts_with('G');
            if (is_about_graphics &&
                matches(line, {"Device-[0-9]: *", "Card-[0-9]: *", "Graphics: Device-1: *", "Graphics: Card*: *"}))
                read_inxi();
            if (line.starts_with("*-display")) read_lshw();
            if (line == "Presented GPUs:") list_start_ = at_;
            if (matches(line, {"* (kernel driver in use: *)"})) read_resolve_checker(line);
            read_nvidia_smi(line);
            if (line.starts_with("Agent ")) read_rocminfo();
            if (matches(line, {"* GPU ??:??.? *: *", "*??:??.? is ????:????, *; kernel driver: *"})) read_own(line);
        }
        for (Gpu& card : post_.host.gpus) {
            // An id that is newer than the tables still has its maker's newest family. A name does not.
            card.is_vague = card.device_id.empty() && !post_.knowledge.kind_of(card).known_id;
            if (card.name.empty() && card.is_vague) card.name = post_.knowledge.vendor(card.vendor_id).name + " GPU";
        }
        const std::vector<Gpu>& gpus = post_.host.gpus;
        if (has(post_.answered, PostTopic::gpus) && has(post_.paste.tools, "lspci")) post_.mark_read(Section::gpus);
        if (post_.paste.has_bus_list() && !any(gpus, &Gpu::is_vague) && !any(gpus, &Gpu::id_unseen) &&
            !any(gpus, &Gpu::driver_unseen))
            post_.show(PostTopic::gpus);
    }

private:
    /// The lines from this one on, up to one that starts another entry.
    std::string entry_until(const std::function<bool(const std::string&)>& starts_another, std::size_t most) const {
        std::string entry = " " + lines_[at_];
        for (std::size_t next = at_ + 1; next < std::min(lines_.size(), at_ + most) && !starts_another(lines_[next]);
             ++next)
            entry += " " + lines_[next];
        return entry;
    }

    void read_lspci(const std::string& address, const std::string& rest) {
        if (contains(rest, ", driver ") && !card_id_in(rest, names_.vendors()).empty())
            return gpus_.add("cldoctor", address, card_id_in(rest, names_.vendors()), before(rest, ","),
                             before(after(rest, ", driver "), ","));
        if (!matches(rest, {"VGA compatible controller*", "3D controller*", "Display controller*",
                            "Processing accelerators*", "03[08][02]: *"}))
            return;
        const std::string entry = entry_until(
            [](const std::string& line) { return !address_from(before(line, " ")).empty() || line.starts_with('$'); },
            80);
        // lspci -k names the driver in use, if there is one, before the modules that could serve.
        // Its silence counts too up to the end of an answer, unless it runs in a container, which need not show the
        // drivers.
        const bool is_uncut = at_ < answer_end_ && !post_.host.system.is_guest();
        const std::optional<std::string> driver =
            contains(entry, "Kernel driver in use:") || contains(entry, "Kernel modules:") || is_uncut
                ? std::optional(before(after(entry, "Kernel driver in use: "), " "))
                : std::nullopt;
        const std::string name = before(before(after(rest, ": "), " (rev"), " (prog-if");
        gpus_.add("lspci", address, card_id_in(rest, names_.vendors()), name, driver);
    }

    void read_inxi() {
        std::string entry = entry_until(
            [](const std::string& line) {
                return matches(line,
                               {"Device-[0-9]:*", "Card-[0-9]:*", "Display*", "API:*", "Audio:*", "Network:*", "$*"});
            },
            8);
        entry = replaced(replaced(entry, " bus ID:", " bus-ID:"), " chip ID:", " chip-ID:");
        const std::string name =
            inxi_value(entry, contains(entry, " Card") ? before("Card" + after(entry, " Card"), ":")
                                                       : before("Device-" + after(entry, "Device-"), ":"));
        const std::string driver = before(inxi_value(entry, "driver"), " ");
        // Its other sections list devices of the same makers.
        if (matches(lower(name), {"*audio*", "*sound*", "*ethernet*", "*wi-fi*", "*wifi*", "*wireless*", "*network*",
                                  "*bluetooth*", "*camera*", "*avs*"}) ||
            matches(driver, {"snd*", "sof*", "iwl*", "btusb", "uvc*", "e1000*", "ig[bc]"}))
            return;
        gpus_.add("inxi", address_from(inxi_value(entry, "bus-ID")), card_id_in(entry, names_.vendors()), name,
                  driver.empty() ? std::nullopt : std::optional(driver), before(after(entry, "-"), ":"));
    }

    void read_lshw() {
        std::map<std::string, std::string> fields;
        for (std::size_t next = at_ + 1; next < lines_.size() && matches(lines_[next], {"[a-z]*: *"}); ++next)
            fields[before(lines_[next], ": ")] = after(lines_[next], ": ");
        const std::string name = fields["vendor"] + " " + fields["product"];
        const std::string driver = before(after(fields["configuration"], "driver="), " ");
        const bool is_said = !driver.empty() || lines_[at_].ends_with(" UNCLAIMED");
        gpus_.add("lshw", address_from(after(fields["bus info"], "@")), card_id_in(name, names_.vendors()), name,
                  is_said ? std::optional(driver) : std::nullopt, std::to_string(at_));
    }

    void read_resolve_checker(const std::string& line) {
        const std::string driver = trim(after(line, "in use: "), "-)");
        gpus_.add("davinci-resolve-checker", "", "", before(line, " (kernel"),
                  driver.empty() ? std::nullopt : std::optional(driver), std::to_string(at_ - list_start_));
    }

    void add_nvidias(const std::string& address, const std::string& name, const std::string& number = "") {
        gpus_.add("nvidia-smi", address, "", "NVIDIA " + replaced(name, "NVIDIA ", ""), "nvidia", number);
        post_.show(PostTopic::nvidia);
    }

    void read_nvidia_smi(const std::string& line) {
        if (matches(line, {"*NVIDIA-SMI*Driver Version:*", "Driver Version : [0-9][0-9][0-9].*"}))
            post_.host.modules.nvidia_version = {State::present, version_in(after(line, "Driver Version"))};
        if (matches(line, {"NVRM version: NVIDIA UNIX *"})) {
            const Strings words = split(line);
            if (const std::string* version =
                    first(words, [](const std::string& word) { return matches(word, {"[0-9]*.*"}); }))
                post_.host.modules.nvidia_version = {State::present, version_in(*version)};
        }
        if (matches(line, {"NVIDIA-SMI has failed*", "Failed to initialize NVML*"})) post_.show(PostTopic::nvidia);
        if (matches(line, {"GPU [0-9]*: * (UUID: *"}))
            return add_nvidias("", before(after(line, ": "), " (UUID"), before(line, ":"));
        if (line.starts_with("Product Name : ") && at_ > 0 && lines_[at_ - 1].starts_with("GPU "))
            return add_nvidias(address_from(after(lines_[at_ - 1], " ")), after(line, ": "));
        if (!line.starts_with('|')) return;
        const Strings cells = split(line, "|");
        const std::string address = cells.size() > 1 ? address_from(before(trim(cells[1]), " ")) : "";
        Strings words = address.empty() ? Strings() : split(replaced(cells.front(), "...", " "));
        if (words.size() > 2) add_nvidias(address, join(Strings(words.begin() + 1, words.end() - 1), " "));
    }

    void read_rocminfo() {
        const std::string entry = entry_until([](const std::string& line) { return line.starts_with("Agent "); }, 25);
        if (!contains(entry, " Name: gfx")) return;
        const auto chip = number_in(before(after(entry, "Chip ID: "), "("));
        gpus_.add(
            "rocminfo", "",
            chip ? filled("{vendor}:{chip:04x}", {{"vendor", names_.vendor_in("AMD")}, {"chip", *chip & 0xffff}}) : "",
            before(after(entry, " Name: "), " "), "amdgpu", lines_[at_]);
    }

    void read_own(const std::string& line) {
        const std::string row = after(line, " GPU ");
        if (!contains(line, "; kernel driver: "))
            return gpus_.add("cldoctor", address_from(before(row, " ")), "", before(after(row, " "), ":"),
                             std::nullopt);
        const Strings lead = split(before(line, " is "));
        if (!lead.empty())
            gpus_.add("cldoctor", address_from(lead.back()), card_id_in(after(line, " is "), names_.vendors()), "",
                      trim(after(line, "; kernel driver: "), "."));
    }

    const Post& post_;
    const Strings& lines_;
    const CardNames& names_;
    ShownGpus gpus_;
    std::size_t at_ = 0;
    std::size_t answer_end_ = 0;
    std::size_t list_start_ = 0;  // Of davinci-resolve-checker's latest list.
};

}  // namespace

void read_hardware(const Post& post) { HardwareReader(post).read(); }

}  // namespace cldoctor
