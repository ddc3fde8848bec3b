// Typed look-ups over data/ and the files that extend it.
#pragma once

#include "knowledge/data_file.hpp"
#include "packages/manager.hpp"

namespace cldoctor {

struct GpuKind {
    std::string family_id;
    const Family* family = nullptr;  // Null for a vendor that the tables do not know.
    bool known_id = false;
    bool integrated = false;
};

/// A distribution's commands and packages in one release.
struct PackageCatalog {
    Packaging packaging;    // Empty if the distribution is unknown.
    bool borrowed = false;  // From a relative, whose names may not all apply.
    std::string codename;
    bool known_release = false;
    bool unlisted_release = false;  // Older than the newest in the data, so it may have had other versions.
    bool predates_data = false;     // Older than the oldest there.
    bool image = false;             // The root is an image or read-only, so `install` layers packages or is empty.

    std::vector<const Offer*> offers(const std::string& provides) const;
    const PackageManager& manager() const;
    /// Whether what is packaged differs from release to release, and this one is not known.
    bool is_of_any_release() const { return !packaging.release.empty() && !known_release; }
};

class Knowledge {
public:
    /// The built-in data with `more` laid over it. Throws InputError for a bad file.
    explicit Knowledge(const std::vector<DataFile>& more = {});

    const Tables& tables() const { return tables_; }
    SearchConfig search_config() const;
    GpuKind kind_of(const Gpu& gpu) const;
    /// What a line of the kernel's log tells of. Null for any other line.
    const EventKind* event_of(const std::string& line) const;
    /// The part of OpenCL C that a compiler's error is about, or null.
    const Feature* feature_in(const std::string& error) const;
    /// An unknown id gives a runtime with no properties.
    const Runtime& runtime(const std::string& id) const;
    /// Whether a kernel module is a runtime's own, and not the kernel's.
    bool comes_with_a_runtime(const std::string& module) const;
    const Vendor& vendor(const std::string& id) const;
    /// A runtime's id, or nothing.
    std::string runtime_of_library(const std::string& library) const;
    std::string runtime_of_platform(const std::string& platform) const;
    PackageCatalog catalog_for(const Distribution& distribution) const;
    /// Every name in the tables: the words that a report needs even if the user is called by one.
    std::string vocabulary() const;

private:
    Tables tables_;
    std::map<std::string, std::string> chips_;
};

/// The number in a line such as "NVRM: Xid (PCI:0000:01:00): 79, ...". Empty for any other.
std::string xid_in(const std::string& line);

/// Whether an offer's version and kind of kernel module suit the route.
bool fits(const Offer& offer, const Route& route);

}  // namespace cldoctor
