#include "checks/checks.hpp"

namespace cldoctor {
namespace {

bool is_installed(Inquiry& in, const std::string& runtime) {
    if (in.facts.paste) return text_shows_installed(in, runtime);
    return in.driver_of(runtime) != nullptr || !libraries_of(in, runtime).empty();
}

Messages runtimes_without_a_gpu(const Inquiry& in) {
    Messages lines;
    for (const Registration* driver : in.survey.active_drivers()) {
        const Runtime& runtime = in.knowledge.runtime(driver->runtime);
        if (runtime.maker.empty() || !driver->loads() || in.host.pci != State::present ||
            site_of(in).is_under_windows || has(each(in.host.gpus, &Gpu::vendor_id), runtime.maker))
            continue;
        add_once(
            lines,
            say("{runtime} is installed, but serves only GPUs of {maker}, and none is on the PCI bus. If the machine "
                "has one, it is switched off in the firmware set-up (BIOS), or not passed to this virtual machine.",
                {{"runtime", prose(runtime.name)}, {"maker", in.knowledge.vendor(runtime.maker).name}}));
    }
    return lines;
}

void check_gpu(Inquiry& in, const GpuView& gpu) {
    const Plan plan = plan_for(in, gpu);
    if (plan.route == nullptr || is_installed(in, plan.route->runtime) ||
        (has_foreign_driver(in, gpu) && in.survey.probed()))
        return;
    Finding finding{.id = FindingId::runtime_missing,
                    .subject = gpu.facts->id,
                    .summary = (in.facts.paste ? say("No OpenCL runtime for the {gpu} is in /etc/OpenCL/vendors")
                                               : say("No OpenCL runtime is installed for the {gpu}"))
                                   .with({{"gpu", gpu.name}}),
                    .evidence = {identity_of(gpu)}};
    const bool is_behind_another = in.cause_of(gpu) != nullptr;
    for (const Route& route : gpu.kind.family->routes) {
        if (!is_installed(in, route.runtime)) continue;
        // One that has not had its chance may well work. If the first choice is there, it is not missing.
        if (!in.survey.probed() || is_behind_another || (route.advised && &route < plan.route)) return;
        if (in.facts.paste && route.advised) return;  // A text does not show why it offers no device.
        finding.summary = say("No OpenCL runtime that works with the {gpu} is installed", {{"gpu", gpu.name}});
        finding.evidence.push_back(say("{runtime} is installed, but offers no device for it.",
                                       {{"runtime", prose(in.knowledge.runtime(route.runtime).name)}}));
    }
    if (const auto copies = libraries_of(in, plan.route->runtime, true); !copies.empty()) {
        finding.summary = say("No OpenCL runtime that works with the {gpu} is set up", {{"gpu", gpu.name}});
        finding.evidence.push_back(
            say("There is {path}, but it offers no device when it is registered.", {{"path", copies.front()->path}}));
    }
    if (in.host.has_read(Section::search) && !in.host.search.complete)
        finding.evidence.push_back(
            say("The search for a driver in unusual folders ran out of time. Run cldoctor again to be sure."));
    if (!in.survey.any_gpu_works()) append(finding.evidence, runtimes_without_a_gpu(in));
    if (gpu.facts->kfd_target == "" && is_installed(in, "rocm"))
        finding.evidence.push_back(say("The kernel's compute interface, which ROCm needs, does not list this GPU."));
    finding.fix = install_planned(in, gpu, plan);
    // Nobody buys a card in order not to use it, but an integrated GPU comes unasked.
    const bool is_unused = gpu.kind.integrated && in.survey.any_gpu_works() && !is_behind_another;
    finding.is_optional =
        gpu.kind.integrated && any(in.survey.gpus, [&](const GpuView& card) {
            const GpuStatus status = in.status_of(card);
            return !card.kind.integrated && (status == GpuStatus::working || status == GpuStatus::broken);
        });
    in.book.claim({.finding = finding,
                   .explains = {symptom_of(gpu)},
                   .impact = Impact::gpus,
                   .unless = {{Sighting::Kind::runtime_has_platform, plan.route->runtime}},
                   .excuse = is_unused ? std::optional(GpuStatus::unused) : std::nullopt,
                   .is_further_cause = is_behind_another});
}

void check_cpu_fallback(Inquiry& in) {
    const auto could_serve = [&](const Registration& driver) {
        const bool is_silent_stranger =
            driver.runtime.empty() && in.survey.probed() && (driver.alone == nullptr || driver.alone->fate.completed());
        if (site_of(in).is_under_windows && driver.takes_programs_down) return true;  // The GPU is hidden there.
        return driver.read && !is_silent_stranger &&
               (driver.runtime.empty() ? driver.target != nullptr : in.knowledge.runtime(driver.runtime).cpu);
    };
    const bool has_other_cause = nullptr != in.book.find([](const Claim& claim) {
        if (claim.finding.id == FindingId::loader_shadowed) return true;  // The hidden loader has drivers of its own.
        return claim.is_cause() && claim.impact != Impact::programs;
    });
    const bool gpus_may_work = any(in.survey.gpus, [&](const GpuView& gpu) {
        return in.status_of(gpu) == GpuStatus::broken || (!gpu.status && in.status_of(gpu) == GpuStatus::untested);
    });
    if (!in.survey.devices.empty() || has_other_cause || gpus_may_work ||
        any(in.survey.rules.registrations, could_serve))
        return;
    if (in.survey.rules.dialect == Dialect::none ||
        (in.facts.depth == Depth::passive && site_of(in).is_under_windows && !in.survey.active_drivers().empty()))
        return;
    Finding finding{
        .id = FindingId::runtime_missing,
        .subject = "CPU",
        .summary = say("No OpenCL driver is installed that this machine can use"),
        .evidence = {in.survey.gpus.empty()
                         ? say("There is no GPU here, and no driver for the CPU.")
                         : say("No GPU here can be used for OpenCL, and there is no OpenCL driver for the CPU.")},
        .fix = install(in, "pocl", say("Install PoCL, which runs OpenCL on the CPU."))};
    if (in.host.pci == State::unreadable)
        finding.evidence = {say("GPUs cannot be seen from here, and no driver offers a device.")};
    append(finding.evidence, runtimes_without_a_gpu(in));
    for (const Claim* claim : in.book.standing()) {
        if (claim->finding.id == FindingId::gpu_unsupported)
            finding.evidence.push_back(say("{fact}.", {{"fact", claim->finding.summary}}));
    }
    if (site_of(in).is_under_windows) finding.evidence.push_back(say("Under WSL2, NVIDIA's driver offers no OpenCL."));
    if (!in.survey.gpus.empty()) finding.fix->text = realise(in, {finding.fix->text, need::AllottedGpu{}}).text;
    in.book.claim({.finding = finding,
                   .explains = {nothing_listed},
                   .basis = Basis::likely,
                   .unless = {{Sighting::Kind::runtime_has_platform, "pocl"}}});
}

/// Tells the casebook of the platforms that no registered driver accounts for.
void sight_platforms(Inquiry& in) {
    Strings names;
    if (in.survey.ordinary != nullptr) names = each(in.survey.ordinary->seen.platforms, &Platform::name);
    for (const WatchedProcess& process : in.facts.run ? in.facts.run->processes : std::vector<WatchedProcess>())
        append(names, process.platforms);
    for (const Registration& driver : in.survey.rules.registrations) {
        if (driver.alone == nullptr) continue;
        for (const Platform& platform : driver.alone->seen.platforms) std::erase(names, platform.name);
    }
    for (const std::string& name : names) {
        in.book.sight({Sighting::Kind::runtime_has_platform, in.knowledge.runtime_of_platform(name)},
                      {say("Its runtime is installed: the platform {name} was seen.", {{"name", name}})});
    }
}

void check_runtime(Inquiry& in) {
    sight_platforms(in);
    // A text must show a listing, and no unknown driver, which could serve any GPU.
    if (in.facts.paste && (!in.survey.probed() || in.driver_of("") != nullptr)) return;
    Gpus gpus = each(in.survey.gpus, [](const GpuView& gpu) { return &gpu; });
    // Once a card works, the integrated GPU is no longer missed.
    std::stable_partition(gpus.begin(), gpus.end(), [](const GpuView* gpu) { return !gpu->kind.integrated; });
    for (const GpuView* gpu : gpus) {
        // A runtime that is missing behind a closed node is a second, independent cause.
        const Claim* cause = in.cause_of(*gpu);
        if (has(in.unmentioned(), gpu) ||
            (cause != nullptr && !gpu->has_device &&
             (cause->finding.id == FindingId::device_permission || cause->by.check == "device-access")))
            check_gpu(in, *gpu);
    }
    if (!in.facts.paste ||
        (in.host.has_read(Section::gpus) && !in.survey.gpus.empty() && !any(in.host.gpus, &Gpu::is_vague) &&
         !has(each(in.survey.gpus, &GpuView::status), GpuStatus::untested)))
        check_cpu_fallback(in);
}

}  // namespace

Check runtime_check() {
    return {.run = check_runtime,
            .question = say("Is a runtime installed for each GPU, or for the CPU?"),
            .needs = {Section::gpus, Section::registry, Section::libraries},
            .needs_of_text = std::vector{Section::registry}};
}

}  // namespace cldoctor
