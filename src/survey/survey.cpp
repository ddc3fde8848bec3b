#include "survey/survey.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cldoctor {
namespace {

Attempt attempt_in(const Outcome* outcome, const std::string& key) {
    if (outcome == nullptr) return {};
    Attempt attempt{outcome, {}, outcome->fate.died() && outcome->fate.step.device == key};
    for (const Platform& platform : outcome->seen.platforms) {
        for (const Device& device : platform.devices) {
            if (device.key == key && device.validation.result != Result::untested)
                attempt.validation = device.validation;
        }
    }
    return attempt;
}

bool lists(const Outcome* outcome, const std::string& key) {
    return outcome != nullptr && any(outcome->seen.platforms, [&](const Platform& platform) {
               return any(platform.devices, [&](const Device& device) { return device.key == key; });
           });
}

bool is_gpu(const Gpu& gpu, const GpuKind& kind, const Vendor& vendor, const std::vector<Gpu>& all_gpus) {
    if (!gpu.on_pci) return kind.family != nullptr;  // Render nodes also serve displays and NPUs.
    if (gpu.pci_class == "1200") return kind.known_id || vendor.accelerators;  // So does this class.
    // Old Intel chipsets show a second display function that is no second GPU.
    const std::string first_function = before(gpu.id, ".") + ".0";
    return gpu.pci_class != "0380" || gpu.id == first_function ||
           !any(all_gpus, [&](const Gpu& other) { return other.id == first_function; });
}

std::string name_for(const Gpu& gpu, const GpuKind& kind) {
    if (!gpu.name.empty()) return gpu.name;
    if (!gpu.on_pci) return kind.family->name;
    return filled("{family} GPU {vendor}:{device}", {{"family", kind.family != nullptr ? kind.family->name : "unknown"},
                                                     {"vendor", gpu.vendor_id},
                                                     {"device", gpu.device_id}});
}

/// How the driver died on its own, or null. A compiler that gives up with a message is the device's failure.
const ChildExit* own_death(const Survey& survey, const Registration& driver) {
    if (driver.alone != nullptr && driver.alone->fate.died()) return &driver.alone->fate;
    for (const DeviceView& device : survey.devices) {
        if (device.registration != &driver || device.decisive().outcome == nullptr) continue;
        const ChildExit& fate = device.decisive().outcome->fate;
        const bool gave_up =
            fate.step.stage >= Stage::build && (fate.signal == "SIGABRT" || fate.ending == Ending::exited);
        if (device.decisive().died && !gave_up) return &fate;
        const bool is_only_driver = those(survey.rules.registrations, &Registration::loads).size() == 1;
        if (fate.died() && fate.step.stage == Stage::exit && (driver.validated_alone != nullptr || is_only_driver))
            return &fate;
    }
    return nullptr;
}

}  // namespace

std::string GpuView::label() const {
    return (facts->id.starts_with("0000:") ? facts->id.substr(5) : facts->id) + " " + name;
}

const Route* GpuView::route(const std::string& runtime) const {
    if (kind.family == nullptr) return nullptr;
    return first(kind.family->routes, [&](const Route& known) { return known.runtime == runtime; });
}

Proof Attempt::proof() const {
    if (died) return Proof::failed;
    if (validation.result == Result::passed) return Proof::passed;
    return validation.result == Result::untested || validation.result == Result::busy ? Proof::untested : Proof::failed;
}

Survey::Survey(const Facts& facts, const Knowledge& knowledge, Wants& wants)
    : facts_(facts), knowledge_(knowledge), wants_(wants) {
    find_gpus();
    if (facts.paste) {
        take_pasted_drivers();
    } else {
        find_loader();
        find_drivers();
    }
    find_devices();
    choose_device();
    validate_devices();
    find_deaths();
    settle_gpus();
    if (facts.paste) set_bystanders_aside();
    ask_for_vitals();
}

bool Survey::only_lists() const { return facts_.command == "devices" && !facts_.properties && facts_.device.empty(); }

void Survey::find_gpus() {
    for (const Gpu& gpu : facts_.host.gpus) {
        const GpuKind kind = knowledge_.kind_of(gpu);
        if (is_gpu(gpu, kind, knowledge_.vendor(gpu.vendor_id), facts_.host.gpus))
            gpus.push_back({.facts = &gpu,
                            .kind = kind,
                            .name = name_for(gpu, kind),
                            .is_hearsay = facts_.paste && facts_.paste->stand_in(gpu.id) != nullptr});
    }
}

void Survey::borrow_loader() {
    // A system's loader that is broken is to be mended.
    if (resolved == nullptr || !resolved->fate.completed() || resolved->seen.loader.state == State::present ||
        any(facts_.host.libraries, [](const Library& file) {
            return file.reach != Reach::none && file_name(file.path) == "libOpenCL.so.1" &&
                   file.elf != ElfKind::other_class;
        }))
        return;
    for (const std::string& path : brought_loaders(facts_)) {
        const Outcome* outcome = outcome_of({.job = Job::resolve, .loader = path});
        if (outcome == nullptr || !outcome->fate.completed() || !outcome->seen.loader.has_entry_point) continue;
        borrowed = path;
        resolved = outcome;
        return;
    }
}

void Survey::find_loader() {
    const Library* condas = library_on_path(facts_.host, facts_.host.conda.loader);
    if (facts_.viewpoint == Viewpoint::shell && condas != nullptr && condas->usable()) conda = &facts_.host.conda;
    resolved = outcome_of(plain_experiment(Job::resolve));
    if (conda == nullptr) borrow_loader();
    if (resolved != nullptr && resolved->fate.completed() && resolved->seen.loader.has_entry_point) {
        const Load& load = resolved->seen.loader;
        loader = library_on_path(facts_.host, load.path);
        if (loader == nullptr) {
            loader =
                first(facts_.host.libraries, [&](const Library& file) { return file.real_path == load.real_path; });
        }
    }
    if (resolved == nullptr && only_lists()) {
        // A guess, so that the drivers start at once. If it is wrong, the next pass asks for what is missing.
        loader = first(facts_.host.libraries, [](const Library& file) {
            return file_name(file.path) == "libOpenCL.so.1" && file.usable() && file.reach != Reach::none;
        });
    }
    rules = rules_of(loader, facts_.host);
    if (loader != nullptr && has(loader->mentions, "clGetICDLoaderInfoOCLICD")) {
        Experiment identify = alone_experiment({});
        identify.job = Job::identify;
        identify.vendors->clear();
        identified_ = outcome_of(identify);
    }
}

void Survey::find_drivers() {
    const bool may_load =
        facts_.depth != Depth::passive && (resolved != nullptr ? resolved->fate.completed() : loader != nullptr);
    const auto active = those(rules.registrations, &Registration::active);
    const bool has_loader = may_load && (resolved == nullptr || resolved->seen.loader.has_entry_point);
    // The only driver is alone in any program, so a mere listing starts it once.
    const bool is_alone = has_loader && only_lists() && active.size() == 1 && facts_.host.layers.empty() &&
                          !facts_.host.system.variables.contains("OPENCL_LAYERS");
    if (has_loader) {
        // An index given to --device means nothing until the devices have been listed.
        Experiment experiment = facts_.device.empty() ? ordinary_experiment() : plain_experiment(Job::list);
        if (is_alone) experiment.driver = active.front()->library;
        ordinary = outcome_of(experiment);
    }
    for (Registration& driver : rules.registrations) {
        driver.runtime = knowledge_.runtime_of_library(driver.library);
        driver.target = library_on_path(facts_.host, driver.library);
        if (rules.dialect == Dialect::none) driver.read = false;
        if (may_load && driver.active())
            driver.alone = is_alone ? ordinary : outcome_of(alone_experiment(driver.library));
        if (driver.runtime.empty() && driver.alone != nullptr && !driver.alone->seen.platforms.empty()) {
            driver.runtime = knowledge_.runtime_of_platform(driver.alone->seen.platforms.front().name);
        }
        const Runtime& runtime = knowledge_.runtime(driver.runtime);
        if (has_loader && ordinary == nullptr && active.size() > 1 && driver.active() && runtime.shares_no_compiler)
            append(wants_.apart, runtime.platforms);
    }
}

void Survey::find_devices() {
    std::vector<const Outcome*> listings{ordinary};
    append(listings, each(rules.registrations, &Registration::alone));
    std::erase(listings, nullptr);
    const bool list_is_whole =
        ordinary != nullptr && (ordinary->fate.completed() || ordinary->fate.step.stage > Stage::list_devices);
    Strings keys;
    for (const Outcome* listing : listings) {
        for (const Platform& platform : listing->seen.platforms) {
            const bool is_shown = listing == ordinary || !list_is_whole;
            const auto matched = match_devices(platform, gpus, is_shown ? &ambiguous_ : nullptr);
            for (std::size_t at = 0; at < platform.devices.size(); ++at) {
                const Device& device = platform.devices[at];
                if (has(keys, device.key)) continue;
                keys.push_back(device.key);
                const Registration* driver = first(
                    rules.registrations, [&](const Registration& known) { return lists(known.alone, device.key); });
                const std::string runtime =
                    driver != nullptr ? driver->runtime : knowledge_.runtime_of_platform(platform.name);
                (is_shown ? devices : vanished).push_back({&device, platform.name, runtime, driver, matched[at]});
            }
        }
    }
    // Loaders list platforms in the order of the directory, which can change. This order cannot.
    const auto rank = [](const DeviceView& device) {
        return std::tuple(device.facts->type == DeviceType::cpu, device.gpu != nullptr ? device.gpu->facts->id : "~",
                          device.facts->key);
    };
    std::sort(devices.begin(), devices.end(),
              [&](const DeviceView& a, const DeviceView& b) { return rank(a) < rank(b); });
}

void Survey::choose_device() {
    if (facts_.device.empty() || !wants_.empty() || facts_.interrupted) return;
    std::vector<const GpuView*> chosen_gpus;
    for (const std::string& choice : split_keeping_empty(lower(facts_.device), ',')) {
        if (choice == "all") continue;
        const auto index = number_in(choice);
        const GpuView* gpu = first(gpus, [&](const GpuView& known) {
            return lower(known.facts->id) == choice || known.facts->id == "0000:" + choice;
        });
        if (index && *index < devices.size()) {
            add_once(only_, devices[*index].facts->key);
            chosen_gpus.push_back(devices[*index].gpu);
        } else if (gpu != nullptr) {
            const auto own = those(devices, [&](const DeviceView& device) { return device.gpu == gpu; });
            append(only_, own.empty() ? Strings{gpu->facts->id}
                                      : each(own, [](const DeviceView* device) { return device->facts->key; }));
            chosen_gpus.push_back(gpu);
        } else if (!devices.empty() || !index) {  // With no device at all, the diagnosis has more to say than this.
            throw InputError(
                say("There is no device or GPU \"{choice}\". \"cldoctor devices\" lists them.", {{"choice", choice}}));
        }
    }
    for (DeviceView& device : devices) device.chosen = only_.empty() || has(only_, device.facts->key);
    for (GpuView* other :
         those(gpus, [&](const GpuView& known) { return !only_.empty() && !has(chosen_gpus, &known); })) {
        other->status = GpuStatus::untested;
        other->remark = say("not chosen with --device");
    }
    if (ordinary != nullptr && ordinary->fate.completed() && facts_.depth == Depth::validate)
        ordinary = outcome_of(ordinary_experiment());
}

void Survey::validate_devices() {
    if (ordinary == nullptr || facts_.depth != Depth::validate) return;
    for (DeviceView& device : devices) device.together = attempt_in(ordinary, device.facts->key);
    if (!ordinary->fate.conclusive()) return;
    const bool has_company = those(rules.registrations, &Registration::loads).size() > 1;
    const bool died_at_exit = ordinary->fate.died() && ordinary->fate.step.stage == Stage::exit;
    const auto needs_own_run = [&](const DeviceView* device) {
        const Attempt& together = device->together;
        const Result result = together.validation.result;
        if (result == Result::untested && !together.died) return device->chosen;
        // A crash or a failed build may be another driver's doing.
        return has_company &&
               (together.died || died_at_exit || result == Result::build_failed || result == Result::context_failed);
    };
    for (Registration& driver : rules.registrations) {
        auto own = those(devices, [&](const DeviceView& device) { return device.registration == &driver; });
        const bool hung = ordinary->fate.ending == Ending::hung &&
                          (died_at_exit || any(own, [](const DeviceView* device) { return device->together.died; }));
        std::erase_if(own, std::not_fn(needs_own_run));
        if (own.empty() || hung || !driver.alone->fate.completed()) continue;  // A hang is waited for only once.
        Experiment experiment = alone_experiment(driver.library);
        experiment.job = Job::validate;
        experiment.only = each(own, [](const DeviceView* device) { return device->facts->key; });
        driver.validated_alone = outcome_of(experiment);
        for (DeviceView* device : own) device->alone = attempt_in(driver.validated_alone, device->facts->key);
    }
}

void Survey::find_deaths() {
    const bool programs_go_down = ordinary == nullptr || ordinary->fate.died();
    for (Registration& driver : rules.registrations) {
        driver.death = own_death(*this, driver);
        driver.takes_programs_down =
            driver.death != nullptr && (programs_go_down || !driver.death->step.device.empty());
    }
}

void Survey::settle_gpus() {
    for (GpuView& gpu : gpus) {
        const auto own = those(devices, [&](const DeviceView& device) { return device.gpu == &gpu; });
        const auto shows = [&](Proof proof) {
            return any(own, [&](const DeviceView* device) { return device->proof() == proof; });
        };
        gpu.has_device = !own.empty() || has(ambiguous_, &gpu);
        if (gpu.has_device) {
            gpu.status = shows(Proof::passed)   ? GpuStatus::working
                         : shows(Proof::failed) ? GpuStatus::broken
                                                : GpuStatus::untested;
            if (own.empty()) gpu.remark = say("its driver does not say which GPU a device is");
        } else if (gpu.kind.family == nullptr) {
            gpu.status = GpuStatus::untested;
            gpu.remark = say("cldoctor does not know this maker");
        } else if (gpu.kind.family->display_only) {
            gpu.status = GpuStatus::display_only;
        }
    }
    reserve_gpus(gpus, facts_.host, knowledge_);
}

void Survey::ask_for_vitals() {
    const Runtime& nvidia = knowledge_.runtime("nvidia");
    Experiment experiment{.job = Job::resolve, .nvml = nvidia.nvml};
    // Before the devices are listed, a mask leaves open which GPUs are ours.
    const bool is_masked = any(facts_.host.system.variables, [&](const auto& entry) {
        const Variable* variable = lookup(knowledge_.tables().variable, entry.first);
        return variable != nullptr && variable->role == VariableRole::mask;
    });
    if (facts_.depth != Depth::validate || resolved == nullptr ||
        (ordinary == nullptr && (is_masked || !facts_.device.empty())))
        return;
    for (const GpuView& gpu : gpus) {
        if (has(nvidia.kernel_drivers, gpu.facts->driver) && gpu.status != GpuStatus::reserved &&
            (only_.empty() || gpu.remark.empty()))
            experiment.only.push_back(gpu.facts->id);
    }
    if (experiment.only.empty()) return;
    vitals = outcome_of(experiment);
    for (GpuView& gpu : gpus) {
        const bool is_partitioned = vitals != nullptr && any(vitals->seen.vitals, [&](const Vitals& card) {
                                        return card.address == gpu.facts->id && card.is_partitioned;
                                    });
        if (gpu.status || !is_partitioned) continue;
        gpu.status = GpuStatus::reserved;
        gpu.remark = say("divided with MIG, and no part of it is given to this process");
    }
}

std::vector<const Registration*> Survey::active_drivers() const {
    return those(rules.registrations, &Registration::active);
}

bool Survey::probed() const { return ordinary != nullptr && ordinary->fate.conclusive(); }

bool Survey::programs_finish() const { return ordinary != nullptr && ordinary->fate.completed(); }

bool Survey::programs_die() const {
    return ordinary != nullptr && ordinary->fate.died() && ordinary->fate.step.device.empty() &&
           !any(rules.registrations, &Registration::takes_programs_down);
}

bool Survey::any_device_passes() const {
    return any(devices, [](const DeviceView& device) { return device.proof() == Proof::passed; });
}

bool Survey::lists_a_gpu() const {
    return any(devices, [](const DeviceView& device) { return device.facts->type != DeviceType::cpu; });
}

bool Survey::any_gpu_works() const {
    return any(devices, [](const DeviceView& device) {
        return device.facts->type != DeviceType::cpu && device.proof() == Proof::passed;
    });
}

Message Survey::loader_name() const {
    if (loader == nullptr) return say("an unknown loader");
    if (rules.dialect == Dialect::none) return say("a libOpenCL that reads no .icd files");
    Message name = loader->in_conda ? say("conda's ocl-icd") : verbatim("ocl-icd");
    if (rules.dialect == Dialect::khronos) {
        const bool is_nvidias = !has(loader->mentions, "clGetICDLoaderInfoOCLICD") &&
                                matches(lower(loader->real_path), {"*cuda*", "*nvidia*", "*/targets/*"});
        name = is_nvidias ? say("NVIDIA's loader") : say("the Khronos loader");
    }
    return name + verbatim(identified_ != nullptr ? identified_->seen.loader_version : "");
}

}  // namespace cldoctor
