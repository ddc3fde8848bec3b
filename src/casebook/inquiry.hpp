// One pass of the checks over the facts: what they may read, the casebook that they add to, and what they still want.
#pragma once

#include "base/lists.hpp"
#include "base/text.hpp"
#include "casebook/casebook.hpp"
#include "survey/survey.hpp"

namespace cldoctor {

using Gpus = std::vector<const GpuView*>;

Symptom symptom_of(const GpuView& gpu);
Symptom symptom_of(const DeviceView& device);
Symptom symptom_of(const Registration& driver);
Symptoms symptoms_of(const Gpus& gpus);
inline const Symptom programs_dying{Symptom::Kind::programs_die};
inline const Symptom program_stopping{Symptom::Kind::program_stops};
inline const Symptom nothing_listed{Symptom::Kind::nothing_listed};
inline const Symptom clinfo_failing{Symptom::Kind::other, "clinfo"};  // In pasted text.

/// A device as a known application judges it.
struct AppDevice {
    const Device* facts = nullptr;
    const Platform* platform = nullptr;
    std::string runtime;
    std::string number;  // "1.0": its platform's place and its own, as the loader lists them.
    Message label;
    Message refusal;  // Empty if the application would use it.
};

/// What the trials of this pass have shown, for later checks to build on. None of it explains anything.
struct TrialNotes {
    std::vector<Experiment> made;
    std::map<const Registration*, const Outcome*> observed;  // The run in which a failing driver was watched.
    std::map<const Registration*, Messages> ruled_out;       // What has been varied to no effect.
    const Outcome* app_outcome = nullptr;                    // OpenCL as the program of --app or --pid gets it.
    std::vector<AppDevice> app_devices;
    std::optional<KernelCheck> kernel_check;
    bool call_is_programs_fault = false;  // The failed call of `run`, on a device that is sound.
};

class Inquiry {
public:
    Inquiry(const Facts& facts, const Knowledge& knowledge);

    /// The GPUs without a device for which no check has named a cause yet.
    Gpus suspects() const;
    /// Those among them that a runtime could serve.
    Gpus suspects_for(const std::string& runtime) const;
    /// Those among them that not even a fallback speaks of.
    Gpus unmentioned() const;
    /// No device is listed, and nothing found so far explains that.
    bool outage() const;
    bool something_is_missing() const { return outage() || !suspects().empty(); }
    /// Ordinary programs die while listing devices or exiting, and nothing found so far explains that.
    bool programs_die() const;
    /// The claim that says why a GPU is broken, or null.
    const Claim* cause_of(const GpuView& gpu) const;
    Gpus gpus_of(const Claim& claim) const;
    GpuStatus status_of(const GpuView& gpu) const;
    /// Whether any claim speaks of a driver's failure.
    bool is_mentioned(const Registration& driver) const { return book.claim_on(symptom_of(driver)) != nullptr; }
    /// The first driver of this runtime that the loader reads, or null.
    const Registration* driver_of(const std::string& runtime) const;
    const std::string* variable(const std::string& name) const { return lookup(host.system.variables, name); }

    /// Whether a costly section of the host has been read. If it has not been tried, it is wanted.
    bool consult(Section section);
    /// Has the library inventory widened to a name.
    void seek_library(const std::string& name);
    /// What the wide search says of a path or a file's name. Null, and wanted, until it has looked.
    const SoughtFile* seek_file(const std::string& name);

    /// Claims what no symptom shows, or only what the trial of its fix has cured.
    void report(Impact impact, Finding finding) { book.claim({std::move(finding), {}, impact}); }
    /// Claims the cause of a GPU's missing device.
    void blame(const GpuView& gpu, Finding finding) { book.claim({std::move(finding), {symptom_of(gpu)}}); }

    const Facts& facts;
    const Host& host;
    const Knowledge& knowledge;
    Wants wants;
    const Survey survey;
    const PackageCatalog catalog;
    Casebook book;
    TrialNotes trials;
};

}  // namespace cldoctor
