// The question has the poster run clinfo, or the failing program, with one thing changed at a time.
#include "advice/pasted_lines.hpp"
#include "checks/checks.hpp"
#include "queries/question_line.hpp"

namespace cldoctor {
namespace {

/// The runs of one command between two runs as usual.
struct PastedSeries {
    PastedTrial usual;
    std::vector<PastedTrial> varied;

    bool is_cured_by(const PastedTrial& trial) const {
        if (trial.status != 0) return false;
        if (usual.is_of_clinfo) return trial.devices > (usual.status == 0 ? usual.devices : 0);
        // A program with a window runs until it is stopped, and may quit at once for want of a device or its settings.
        return usual.status != 0 && (!usual.was_stopped() || trial.varied == Varied::setting);
    }

    const PastedTrial* cure(Varied what) const {
        return first(varied, [&](const PastedTrial& trial) { return trial.varied == what && is_cured_by(trial); });
    }

    Message outcome_with(const PastedTrial& trial) const {
        if (usual.status == 0)
            return say("In a trial, the number of devices was {usual} without the change, and {changed} with it.",
                       {{"usual", usual.devices}, {"changed", trial.devices}});
        return say("In a trial, the exit status was {usual} without the change, and {changed} with it.",
                   {{"usual", usual.status}, {"changed", trial.status}});
    }
};

/// Nothing if the fault comes and goes: the two runs as usual differ, or changes that have nothing in common cure it.
std::optional<PastedSeries> last_series(const Paste& paste, bool is_of_clinfo) {
    const auto trials =
        those(paste.trials, [&](const PastedTrial& trial) { return trial.is_of_clinfo == is_of_clinfo; });
    if (trials.size() < 2 || trials.back()->varied != Varied::nothing) return std::nullopt;
    PastedSeries series{*trials.back()};
    auto start = trials.rbegin() + 1;
    for (; start != trials.rend() && (*start)->varied != Varied::nothing; ++start)
        series.varied.insert(series.varied.begin(), **start);
    const auto cures = those(series.varied, [&](const PastedTrial& trial) {
        return has(std::array{Varied::libraries, Varied::home, Varied::setting}, trial.varied) &&
               series.is_cured_by(trial);
    });
    const bool is_steady = start != trials.rend() && (*start)->status == series.usual.status &&
                           (*start)->devices == series.usual.devices &&
                           all(cures, [&](const PastedTrial* cure) { return cure->varied == cures.front()->varied; });
    return is_steady ? std::optional(series) : std::nullopt;
}

/// Takes in the claims that rest on a mere message, as the trial has shown what is behind those.
void claim_with_messages(Inquiry& in, Finding finding, Symptoms symptoms,
                         const std::function<bool(const Claim&)>& is_behind) {
    for (const Claim* said : in.book.standing()) {
        if (said->by.check != "pasted" || !is_behind(*said)) continue;
        append(symptoms, said->explains);
        for (const Message& line : said->finding.evidence) add_once(finding.evidence, line);
    }
    in.book.claim({std::move(finding), symptoms, Impact::programs, Basis::tried});
}

void claim_for_series(Inquiry& in, const PastedSeries& series, Finding finding, const Gpus& gpus) {
    Symptoms symptoms = series.usual.is_of_clinfo ? symptoms_of(gpus) : Symptoms();
    symptoms.push_back(series.usual.is_of_clinfo ? clinfo_failing : program_stopping);
    claim_with_messages(in, std::move(finding), symptoms,
                        [&](const Claim& said) { return series.usual.status != 0 && said.impact == Impact::programs; });
}

/// The trial also replaces the user's own LD_PRELOAD, so it does not prove by itself that there is another copy.
bool shows_another_copy(const Paste& paste) {
    return own_loader_in(paste) != nullptr ||
           any(paste.loaded,
               [](const std::string& path) { return contains(path, "/libstdc++") && !is_in_system_folder(path); }) ||
           any(paste.lines, [](const PastedLine& line) {
               const std::string path = before(line.text, ": ");
               return matches(path, {"/*/libOpenCL.so*", "/*/libstdc++.so*"}) && !is_in_system_folder(path);
           });
}

Finding libraries_finding(const Inquiry& in) {
    const std::string* loader = own_loader_in(in.facts.paste.value());
    Finding finding{.id = loader != nullptr ? FindingId::loader_shadowed : FindingId::library_shadowed,
                    .subject = loader != nullptr ? *loader : "libstdc++",
                    .summary = say("Another copy of the OpenCL loader or of libstdc++ hides the system's, which works"),
                    .fix = Fix{say("Rename that copy, or take its folder off the library path.")}};
    if (loader != nullptr) finding.evidence = {text_says("Loaded: " + *loader)};
    if (const std::string* path = in.variable("LD_LIBRARY_PATH"))
        finding.evidence.push_back(text_says("LD_LIBRARY_PATH=" + *path));
    return finding;
}

Finding home_finding(const PastedSeries& series) {
    return {.id = series.usual.is_of_clinfo ? FindingId::cache_unwritable : FindingId::app_setting,
            .subject = "HOME",
            .summary = say("It works with an empty home folder, so a cache or a setting in the usual one is at fault"),
            .fix = Fix{say("See that the user can write to that folder. Then move the caches of kernels aside "
                           "(~/.cache and ~/.nv), and after them the program's settings.")}};
}

Finding variables_finding(const Inquiry& in) {
    const auto& variables = in.host.system.variables;
    return {.id = FindingId::env_hides_devices,
            .subject = variables.size() == 1 ? variables.begin()->first : "env",
            .summary = say("It works without the environment's variables, so one of them is at fault"),
            .evidence = each(variables, [](const auto& entry) { return text_says(entry.first + "=" + entry.second); }),
            .fix = Fix{say("Unset them one at a time until it works, and remove the line that sets that one.")}};
}

/// A mask that chooses some GPUs is meant, and may be a scheduler's.
bool has_partial_mask(const Inquiry& in) {
    const Gpus gpus = each(in.survey.gpus, [](const GpuView& gpu) { return &gpu; });
    return any(in.host.system.variables, [&](const auto& entry) {
        const Variable* variable = lookup(in.knowledge.tables().variable, entry.first);
        return variable != nullptr && variable->role == VariableRole::mask &&
               (gpus.empty() ? matches(entry.second, {"[0-9GM]*"}) : !hides_every_gpu(entry.second, gpus));
    });
}

bool blame_surroundings(Inquiry& in, const PastedSeries& series) {
    // Without any variable there is no home folder and no library path either.
    for (const Varied what : {Varied::libraries, Varied::home, Varied::variables}) {
        const PastedTrial* cure = series.cure(what);
        if (cure == nullptr || (what == Varied::variables && has_partial_mask(in)) ||
            (what == Varied::libraries && !shows_another_copy(in.facts.paste.value())))
            continue;
        Finding finding = what == Varied::libraries ? libraries_finding(in)
                          : what == Varied::home    ? home_finding(series)
                                                    : variables_finding(in);
        finding.evidence.push_back(series.outcome_with(*cure));
        claim_for_series(in, series, finding, in.suspects());
        return true;
    }
    return false;
}

bool blame_unset_variable(Inquiry& in, const PastedSeries& series) {
    for (const SettingToTry& known : settings_to_try(in)) {
        const Strings assignments = known.assignments();
        const PastedTrial* cure = first(series.varied, [&](const PastedTrial& trial) {
            return trial.varied == Varied::setting && trial.subject == assignments.front() && series.is_cured_by(trial);
        });
        if (cure == nullptr) continue;
        claim_for_series(
            in, series,
            {.id = known.runtime == "rusticl" ? FindingId::rusticl_not_enabled : FindingId::known_problem,
             .subject = known.variables.begin()->first,
             .summary = say("It works when it is started with {setting}", {{"setting", join(assignments, " ")}}),
             .evidence = {series.outcome_with(*cure)},
             .fix = realise(in, {known.advice, need::Change{set_variables(known.variables)}})},
            in.suspects_for(known.runtime));
        return true;
    }
    return false;
}

bool blame_deadly_drivers(Inquiry& in, const PastedSeries& series) {
    // What dies with no driver at all has a loader that is at fault, or that takes its drivers from elsewhere.
    if (!any(series.varied,
             [](const PastedTrial& trial) { return trial.varied == Varied::no_driver && trial.status == 0; }))
        return false;
    const auto deadly = those(series.varied, [](const PastedTrial& trial) {
        return trial.is_of_clinfo && trial.varied == Varied::driver && (trial.has_crashed() || trial.was_stopped());
    });
    for (const PastedTrial* trial : deadly) {
        const Message form = trial->was_stopped() ? say("The driver in {file} hangs programs that use OpenCL")
                                                  : say("The driver in {file} crashes programs that use OpenCL");
        claim_with_messages(
            in,
            {.id = trial->was_stopped() ? FindingId::driver_hang : FindingId::driver_crash,
             .subject = trial->subject,
             .summary = form.with({{"file", file_name(trial->subject)}}),
             .evidence = {say("In a trial with only that driver, clinfo ended with status {status}.",
                              {{"status", trial->status}})},
             .fix = Fix{say("If it serves no GPU here, rename the file so that it does not end in .icd. "
                            "Otherwise look into the kernel's log, and try another version of the driver.")}},
            {{Symptom::Kind::other, trial->subject}}, [](const Claim& said) { return said.basis == Basis::fallback; });
    }
    return !deadly.empty();
}

void blame_company(Inquiry& in, const PastedSeries& series) {
    const auto alone = those(series.varied, [](const PastedTrial& trial) { return trial.varied == Varied::driver; });
    Strings good;
    Strings bad;
    for (const PastedTrial* trial : alone) {
        if (series.is_cured_by(*trial)) good.push_back(file_name(trial->subject));
        if (trial->status != 0) bad.push_back(file_name(trial->subject));
    }
    // Only ocl-icd takes one file for the vendors folder. Other loaders then list nothing, as with no driver.
    const bool may_list_nothing = bad.empty() && series.cure(Varied::no_driver) != nullptr;
    if (good.empty() || alone.size() < 2 || may_list_nothing) return;
    const Message form = bad.empty()
                             ? say("It fails with all drivers together, but not with any of these alone: {good}")
                             : say("It fails with {bad} alone, but not with {good}");
    claim_for_series(
        in, series,
        {.id = bad.empty() ? FindingId::driver_conflict : FindingId::app_device_choice,
         .subject = good.front(),
         .summary = form.with({{"good", shortened(join(good), 200)}, {"bad", shortened(join(bad), 200)}}),
         .evidence = {series.outcome_with(*series.cure(Varied::driver))},
         .fix = Fix{say("If {good} has the device that you want, start the program with OCL_ICD_VENDORS set to that "
                        "file's path.",
                        {{"good", good.front()}})}},
        in.suspects());
}

void check_pasted_trials(Inquiry& in) {
    if (!in.facts.paste) return;
    for (const bool is_of_clinfo : {true, false}) {
        const std::optional<PastedSeries> series = last_series(*in.facts.paste, is_of_clinfo);
        if (series && !blame_surroundings(in, *series) && !blame_unset_variable(in, *series) &&
            !blame_deadly_drivers(in, *series))
            blame_company(in, *series);
    }
}

}  // namespace

Check pasted_trials_check() {
    return {.run = check_pasted_trials,
            .question = say("With --from and pasted text: which change has made it work in the poster's trials?"),
            .needs_of_text = any_text};
}

}  // namespace cldoctor
