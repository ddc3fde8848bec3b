// Where a live diagnosis would try a change, a text can only suggest one.
#include "advice/pasted_lines.hpp"
#include "checks/checks.hpp"

namespace cldoctor {
namespace {

/// Claims the GPUs without a device, or the empty listing if no GPU is known.
void blame_for_listing(Inquiry& in, const Gpus& gpus, Finding finding) {
    if (gpus.empty() && (!in.outage() || !all(in.host.gpus, &Gpu::is_vague))) return;
    in.book.claim({std::move(finding), symptoms_of(gpus), Impact::gpus});
}

void blame_roots_rights(Inquiry& in) {
    if (!in.facts.paste->root_gets_more ||
        in.book.find([](const Claim& claim) { return claim.finding.id == FindingId::device_permission; }) != nullptr)
        return;
    in.book.claim({{.id = FindingId::device_permission,
                    .subject = "root",
                    .summary = say("This user lacks permission to use the {gpu}", {{"gpu", "GPU"}}),
                    .evidence = {say("Under sudo it lists more than for the user.")},
                    .fix = usual_guess(in, FindingId::device_permission)},
                   symptoms_of(in.suspects()),
                   Impact::programs});
}

void blame_closed_vendors(Inquiry& in) {
    for (const IcdFolder& folder : in.host.registry) {
        if (folder.state != State::unreadable) continue;
        blame_for_listing(in, in.suspects(),
                          {.id = FindingId::icd_unreadable,
                           .subject = folder.path,
                           .summary = prose(in.knowledge.tables().finding.at("icd-unreadable").title),
                           .evidence = {text_says(folder.error)},
                           .fix = usual_guess(in, FindingId::icd_unreadable)});
    }
}

void blame_set_variables(Inquiry& in) {
    for (const auto& [name, value] : in.host.system.variables) {
        const Variable* variable = lookup(in.knowledge.tables().variable, name);
        if (variable == nullptr || (variable->role != VariableRole::loader && variable->role != VariableRole::mask) ||
            value.starts_with("/etc/OpenCL/vendors") || name == "OCL_ICD_FILENAMES")
            continue;
        const Gpus gpus = variable->runtime.empty() ? in.suspects() : in.suspects_for(variable->runtime);
        if (variable->role == VariableRole::mask && (gpus.empty() || !hides_every_gpu(value, gpus))) continue;
        blame_for_listing(in, gpus,
                          {.id = FindingId::env_hides_devices,
                           .subject = name,
                           .summary = prose(in.knowledge.tables().finding.at("env-hides-devices").title),
                           .evidence = {text_says(name + "=" + value)},
                           .fix = usual_guess(in, FindingId::env_hides_devices)});
    }
}

void blame_missing_icd(Inquiry& in) {
    for (const auto& entry : in.knowledge.tables().runtime) {
        const std::string& id = entry.first;
        const std::string* file = library_in_text(in, id);
        if (!in.host.has_read(Section::registry) || in.driver_of(id) != nullptr || in.driver_of("") != nullptr ||
            !text_shows_installed(in, id) || (in.suspects_for(id).empty() && !in.survey.gpus.empty()))
            continue;
        Finding finding{
            .id = FindingId::icd_unregistered,
            .subject = id,
            .summary = say("{runtime} is installed, but has no .icd file", {{"runtime", prose(entry.second.name)}}),
            .fix = usual_guess(in, FindingId::icd_unregistered)};
        if (file != nullptr) finding.evidence = {text_says("Found: " + *file)};
        // The name comes from the data, and is right only for a library that the linker finds.
        if (id == "nvidia" && (site_of(in).is_guest || !libraries_of(in, id).empty()))
            finding.fix->actions = add_icd(in, entry.second.icd, "libnvidia-opencl.so.1");
        blame_for_listing(in, in.suspects_for(id), finding);
    }
}

void blame_opt_in(Inquiry& in, const GpuView& gpu) {
    const Route* route = first(gpu.kind.family->routes,
                               [&](const Route& one) { return one.advised && text_shows_installed(in, one.runtime); });
    if (route == nullptr || route->variables.empty() || route->runtime != "rusticl") return;
    const Actions actions = enabling(in, route->runtime);
    const auto& [name, value] = *route->variables.begin();
    if (actions.empty() || (in.variable(name) != nullptr && contains(*in.variable(name), value))) return;
    in.blame(gpu, {.id = FindingId::rusticl_not_enabled,
                   .subject = gpu.facts->id,
                   .summary =
                       say("Mesa's rusticl is installed, but offers the {gpu} only when the variable {name} enables it",
                           {{"gpu", gpu.name}, {"name", name}}),
                   .fix = as_a_guess(realise(in, {say("Set the variable."), need::Change{actions}}))});
}

void blame_nouveau(Inquiry& in, const GpuView& gpu) {
    if (!gpu.facts->is_vague || !matches(gpu.facts->driver, in.knowledge.runtime("nvidia").rivals) || gpu.has_device)
        return;
    in.blame(gpu,
             {.id = FindingId::nouveau_bound,
              .subject = gpu.facts->id,
              .summary = say("The {gpu} uses the driver {module}, but OpenCL needs NVIDIA's driver instead",
                             {{"module", gpu.facts->driver}, {"gpu", gpu.name}}),
              .fix = as_a_guess({say("Which version it needs depends on its chip, which the text does not show.")})});
}

void blame_twins(Inquiry& in) {
    const std::vector<Platform>& platforms = in.survey.ordinary->seen.platforms;
    const Platform* twin = first(platforms, [&](const Platform& one) {
        return !one.devices.empty() && any(platforms, [&](const Platform& other) {
            return &other < &one && other.name == one.name &&
                   each(other.devices, &Device::name) == each(one.devices, &Device::name);
        });
    });
    if (twin == nullptr) return;
    in.report(Impact::defect,
              {.id = FindingId::icd_duplicate,
               .subject = twin->name,
               .summary = prose(in.knowledge.tables().finding.at("icd-duplicate").title),
               .evidence = {say("The platform {name} is listed twice, with the same devices.", {{"name", twin->name}})},
               .fix = usual_guess(in, FindingId::icd_duplicate)});
}

void check_pasted_listing(Inquiry& in) {
    if (!in.facts.paste) return;
    for (const GpuView& gpu : in.survey.gpus) blame_nouveau(in, gpu);
    if (!in.survey.probed()) return;
    blame_roots_rights(in);
    blame_closed_vendors(in);
    blame_set_variables(in);
    blame_missing_icd(in);
    blame_twins(in);
    for (const GpuView* gpu : in.suspects()) blame_opt_in(in, *gpu);
}

}  // namespace

Check pasted_listing_check() {
    return {.run = check_pasted_listing,
            .question = say("With --from and pasted text: what else in it would keep a device from being listed?"),
            .needs_of_text = any_text};
}

}  // namespace cldoctor
