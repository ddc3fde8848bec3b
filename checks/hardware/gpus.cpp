#include "checks/checks.hpp"

namespace cldoctor {
namespace {

/// Whether the machine has, in a version that may fit, a runtime that is meant for this GPU.
bool has_runtime(Inquiry& in, const GpuView& gpu, bool opt_in_counts) {
    return any(gpu.kind.family->routes, [&](const Route& route) {
        const bool is_asked_for = all(route.variables, [&](const auto& entry) {
            return in.variable(entry.first) != nullptr && has(split(*in.variable(entry.first), ","), entry.second);
        });
        if (!route.advised || (!opt_in_counts && !is_asked_for)) return false;
        if (in.driver_of(route.runtime) == nullptr && libraries_of(in, route.runtime).empty()) return false;
        const std::string version = route.since.empty() && route.until.empty() ? "" : version_of(in, route.runtime);
        return version.empty() || version_within(version, route.since, route.until);
    });
}

void report_unsupported(Inquiry& in, const GpuView& gpu) {
    const Family& family = *gpu.kind.family;
    Finding finding{.id = FindingId::gpu_unsupported, .subject = gpu.facts->id, .evidence = {identity_of(gpu)}};
    if (family.routes.empty()) {
        finding.summary = say("There is no OpenCL runtime for the {gpu}", {{"gpu", gpu.name}});
    } else {
        finding.summary = say("The {gpu} needs {runtime}, which is not available for this system",
                              {{"gpu", gpu.name}, {"runtime", label_of(in, family.routes.front())}});
    }
    if (!family.note.empty()) finding.evidence.push_back(prose(family.note));
    if (gpu.route("rusticl") != nullptr && gpu.facts->driver == "nouveau") {
        finding.evidence.push_back(say("Mesa's rusticl may work on nouveau, slowly, with RUSTICL_ENABLE=nouveau."));
    }
    in.book.claim({.finding = finding, .explains = {symptom_of(gpu)}, .excuse = GpuStatus::unsupported});
}

/// A card beside which an integrated GPU is not missed.
const GpuView* main_card(const Inquiry& in) {
    return first(in.survey.gpus, [&](const GpuView& card) {
        if (card.kind.integrated || card.kind.family == nullptr) return false;
        if (in.survey.probed()) return card.has_device && card.status != GpuStatus::broken;
        return !in.facts.paste && !card.facts->driver.empty() && any(card.kind.family->routes, [&](const Route& route) {
            return in.driver_of(route.runtime) != nullptr;
        });
    });
}

void check_gpus(Inquiry& in) {
    const GpuView* card = main_card(in);
    for (const GpuView* gpu : in.suspects()) {
        if (in.facts.paste && site_of(in).is_under_windows) continue;  // The GPU is that of Windows.
        // Of a card that is only spoken of, it is not known that it lacks a runtime from elsewhere.
        if (gpu->is_hearsay && !gpu->kind.family->routes.empty()) continue;
        if (plan_for(in, *gpu).route == nullptr && !has_runtime(in, *gpu, true)) {
            report_unsupported(in, *gpu);
        } else if (gpu->kind.integrated && card != nullptr &&
                   (card->facts->vendor_id == gpu->facts->vendor_id ? in.survey.probed()
                                                                    : !has_runtime(in, *gpu, false))) {
            in.book.claim(
                {.finding = {.id = FindingId::runtime_missing,
                             .subject = gpu->facts->id,
                             .summary =
                                 say("The integrated {gpu} has no OpenCL device. It needs none, as you have the {card}",
                                     {{"gpu", gpu->name}, {"card", card->name}}),
                             .evidence = {identity_of(*gpu)}},
                 .explains = {symptom_of(*gpu)},
                 .excuse = GpuStatus::unused});
        }
    }
}

}  // namespace

Check gpus_check() {
    return {.run = check_gpus,
            .question = say("Which GPUs can have OpenCL here, and which need none?"),
            .needs = {Section::gpus, Section::registry},
            .needs_of_text = any_text};
}

}  // namespace cldoctor
