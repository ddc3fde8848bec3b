// What differs in the survey of a pasted text.
#include "base/lists.hpp"
#include "base/text.hpp"
#include "survey/survey.hpp"

namespace cldoctor {

/// A text shows no loader. It shows a driver by its .icd file, by a variable, or by its platform.
void Survey::take_pasted_drivers() {
    if (!facts_.outcomes.empty()) ordinary = facts_.outcomes.data();
    rules.folders = rules.own_folders = {"/etc/OpenCL/vendors"};
    for (const IcdFolder& folder : facts_.host.registry) {
        for (const IcdFile& file : folder.files) {
            Registration driver =
                file.content.present() ? judge_icd(file, Dialect::ocl_icd) : Registration{&file, file.path};
            driver.read = true;
            const auto* named = first(knowledge_.tables().runtime, [&](const auto& entry) {
                return matches(file_name(file.path), {entry.second.icd, before(entry.second.icd, ".") + "_[0-9]*"});
            });
            driver.runtime = file.content.present() || named == nullptr ? knowledge_.runtime_of_library(driver.library)
                                                                        : named->first;
            rules.registrations.push_back(driver);
        }
    }
    const std::string* names = lookup(facts_.host.system.variables, "OCL_ICD_FILENAMES");
    for (const std::string& name : split(names != nullptr ? *names : "", ":")) {
        // Not every loader heeds it.
        const Strings& loaded = facts_.paste.value().loaded;
        if (!loaded.empty() && !has(each(loaded, file_name), file_name(name))) continue;
        rules.registrations.push_back({.origin = "OCL_ICD_FILENAMES",
                                       .read = true,
                                       .library = name,
                                       .runtime = knowledge_.runtime_of_library(name)});
    }
    for (const Platform& platform : ordinary != nullptr ? ordinary->seen.platforms : std::vector<Platform>()) {
        std::string runtime = knowledge_.runtime_of_platform(platform.name);
        for (const auto& [id, other] : knowledge_.tables().runtime) {
            if (!runtime.empty() && other.namesake == runtime &&
                (matches(platform.version, other.platform_versions) ||
                 has(each(rules.registrations, &Registration::runtime), id)))
                runtime = id;
        }
        if (!has(each(rules.registrations, &Registration::runtime), runtime))
            rules.registrations.push_back({.origin = platform.name, .read = true, .runtime = runtime});
    }
}

/// Tools list every GPU of a machine. The post is about those of the makers that it speaks of, and beside a card that
/// is listed, few people want the processor's GPU.
void Survey::set_bystanders_aside() {
    const Paste& paste = facts_.paste.value();
    const auto is_meant = [&](const Gpu& gpu) { return has(paste.makers, gpu.vendor_id); };
    const bool shows_one_meant = any(facts_.host.gpus, is_meant) || any(paste.named, is_meant);
    for (GpuView& gpu : gpus) {
        if (!gpu.status && !is_meant(*gpu.facts) &&
            (shows_one_meant || (gpu.kind.integrated && any(gpus, &GpuView::has_device))))
            gpu.status = GpuStatus::untested;
    }
}

}  // namespace cldoctor
