#include "advice/generations.hpp"

#include "advice/registering.hpp"
#include "queries/evidence.hpp"
#include "queries/lookups.hpp"

namespace cldoctor {
namespace {

bool has_run(Inquiry& in, const std::string& runtime) {
    if (in.facts.paste) return text_shows_installed(in, runtime);
    const Registration* driver = in.driver_of(runtime);
    return driver != nullptr && (driver->loads() || (driver->alone != nullptr && driver->alone->fate.died()));
}

}  // namespace

std::optional<Finding> never_served(Inquiry& in, const GpuView& gpu, const std::string& id) {
    const Runtime& runtime = in.knowledge.runtime(id);
    const bool is_makers = !runtime.maker.empty() && runtime.maker == gpu.facts->vendor_id;
    if (!is_makers || runtime.own_kernel_module || !has_run(in, id) || gpu.route(id) != nullptr) return std::nullopt;
    // A post may be from a time when it did.
    const Message form = in.facts.paste ? say("Today, {runtime} does not support the {gpu}")
                                        : say("{runtime} does not support the {gpu}");
    return Finding{.summary = form.with({{"runtime", prose(runtime.name)}, {"gpu", gpu.name}})};
}

std::optional<Finding> out_of_range(Inquiry& in, const GpuView& gpu, const Route& route, Strings& avoid) {
    const Runtime& runtime = in.knowledge.runtime(route.runtime);
    if (!route.advised || !has_run(in, route.runtime) || runtime.own_kernel_module) return std::nullopt;
    const std::string version = version_of(in, route.runtime);
    if (version.empty() || version_within(version, route.since, route.until)) return std::nullopt;
    const bool too_old = compare_versions(version, route.since) < 0;
    if (too_old && gpu.facts->id_unseen) return std::nullopt;  // Cards of one name came out at different times.
    // Packages of two generations can stand side by side, and a text does not show which of them the loader gets.
    if (in.facts.paste && any(packages_of(in, route.runtime).or_empty(), [&](const Package& package) {
            return matches(package.name, runtime.packages) &&
                   version_within(version_in(package.version), route.since, route.until);
        }))
        return std::nullopt;
    if (!too_old) avoid = each(packages_of(in, route.runtime).or_empty(), &Package::name);
    return Finding{.summary = (too_old ? say("{runtime} {version} is older than the {gpu}")
                                       : say("{runtime} {version} no longer supports the {gpu}"))
                                  .with({{"runtime", prose(runtime.name)}, {"version", version}, {"gpu", gpu.name}}),
                   .evidence = {(too_old ? say("This chip needs at least version {bound}.")
                                         : say("This chip needs a version before {bound}."))
                                    .with({{"bound", too_old ? route.since : route.until}})}};
}

Finding about_generation(const GpuView& gpu, Finding finding, const Fix& fix) {
    finding.id = FindingId::runtime_wrong_generation;
    finding.subject = gpu.facts->id;
    finding.evidence.insert(finding.evidence.begin(), identity_of(gpu));
    if (!gpu.kind.family->note.empty()) finding.evidence.push_back(prose(gpu.kind.family->note));
    finding.fix = fix;
    return finding;
}

Claim with_dying_drivers(const Inquiry& in, const GpuView& gpu, Claim claim) {
    for (const Registration* driver : those(in.survey.rules.registrations, &Registration::takes_programs_down)) {
        const Claim* crash = in.book.claim_on(symptom_of(*driver));
        if (crash == nullptr || crash->basis != Basis::fallback ||
            (in.knowledge.runtime(driver->runtime).maker != gpu.facts->vendor_id &&
             !has(claim.explains, symptom_of(*driver))))
            continue;
        add_once(claim.explains, symptom_of(*driver));
        claim.finding.evidence.push_back(
            say("That is probably why its driver makes OpenCL programs crash, hang or quit."));
        if (!crash->finding.fix || !has(crash->finding.fix->actions, disable_driver(in, *driver))) continue;
        Fix& fix = *claim.finding.fix;
        fix.actions.insert(fix.actions.begin(), disable_driver(in, *driver));
        fix.text =
            say("Disable {file}, which is of no use for this GPU.", {{"file", file_name(driver->origin)}}) + fix.text;
    }
    return claim;
}

bool is_in_the_tables(const Inquiry& in, const GpuView& gpu) {
    return gpu.kind.known_id && !has_foreign_driver(in, gpu);
}

}  // namespace cldoctor
