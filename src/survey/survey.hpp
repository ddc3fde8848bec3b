// What the facts add up to before any check runs: which loader, which drivers, which devices, on which GPUs.
#pragma once

#include "knowledge/knowledge.hpp"
#include "model/report.hpp"
#include "survey/loader_rules.hpp"

namespace cldoctor {

struct GpuView {
    const Gpu* facts = nullptr;
    GpuKind kind;
    std::string name;
    /// Nothing while no device stands for this GPU and no reason is known: the checks must find one.
    std::optional<GpuStatus> status;
    Message remark;         // Why it is reserved or untested.
    std::string hidden_by;  // The mask variable that reserves it.
    bool has_device = false;
    bool is_hearsay = false;  // Only the prose of a pasted text names it.

    /// "01:00.0 GeForce GTX 770".
    std::string label() const;
    /// Null if the runtime cannot serve this GPU in any version.
    const Route* route(const std::string& runtime) const;
};

/// One worker's go at validating a device.
struct Attempt {
    const Outcome* outcome = nullptr;
    Validation validation;
    bool died = false;

    Proof proof() const;
};

struct DeviceView {
    const Device* facts = nullptr;
    std::string platform;
    std::string runtime;
    const Registration* registration = nullptr;
    const GpuView* gpu = nullptr;
    bool chosen = true;  // By --device.
    Attempt together;
    Attempt alone;

    /// The attempt that speaks for the device itself.
    const Attempt& decisive() const { return alone.proof() == Proof::untested ? together : alone; }
    Proof proof() const { return decisive().proof(); }
};

/// Pairs one platform's devices with GPUs. A device that could be one of several gets null, and they go into
/// `ambiguous`.
std::vector<const GpuView*> match_devices(const Platform& platform, const std::vector<GpuView>& gpus,
                                          std::vector<const GpuView*>* ambiguous = nullptr);

/// Refers into the facts and the knowledge, which must outlive it.
class Survey {
public:
    /// The experiments that it still lacks go into `wants`.
    Survey(const Facts& facts, const Knowledge& knowledge, Wants& wants);
    Survey(const Survey&) = delete;
    Survey& operator=(const Survey&) = delete;
    ~Survey() = default;

    /// Null, and wanted, if it has not been run.
    const Outcome* outcome_of(const Experiment& experiment) const;
    /// An experiment on OpenCL as an ordinary program gets it, at the depth and on the devices asked for.
    Experiment ordinary_experiment() const;
    /// Lists the devices of one driver, with no other in sight.
    Experiment alone_experiment(const std::string& library) const;
    /// A job on one device, with only its own driver where that is known to work.
    Experiment experiment_on(const DeviceView& device, Job job, const JobSettings& settings) const;
    std::vector<const Registration*> active_drivers() const;
    /// Whether drivers were asked for their devices, so that a missing device is really missing.
    bool probed() const;
    /// Whether an ordinary program was run, and ran to its end.
    bool programs_finish() const;
    /// Whether it died while listing devices or exiting, though no driver does so alone.
    bool programs_die() const;
    bool any_device_passes() const;
    bool lists_a_gpu() const;
    bool any_gpu_works() const;
    /// "ocl-icd 2.3.1".
    Message loader_name() const;

    /// Set in an active conda environment that has a loader of its own. Ordinary programs are then that environment's.
    const Conda* conda = nullptr;
    /// Where the system has no loader: the one that a program brings. Ordinary programs are then taken to do the same.
    std::string borrowed;
    const Outcome* resolved = nullptr;
    const Library* loader = nullptr;  // The one in use, if it loads.
    LoaderRules rules;
    const Outcome* ordinary = nullptr;
    const Outcome* vitals = nullptr;
    std::vector<GpuView> gpus;
    std::vector<DeviceView> devices;   // In the order of their indexes.
    std::vector<DeviceView> vanished;  // Listed by their driver alone, but not in an ordinary program.

private:
    void find_loader();
    void borrow_loader();
    void find_drivers();
    void take_pasted_drivers();
    void set_bystanders_aside();
    bool only_lists() const;
    void find_gpus();
    void find_devices();
    void choose_device();
    void validate_devices();
    void find_deaths();
    void settle_gpus();
    void ask_for_vitals();
    Experiment plain_experiment(Job job) const;

    const Facts& facts_;
    const Knowledge& knowledge_;
    Wants& wants_;
    const Outcome* identified_ = nullptr;
    Strings only_;
    std::vector<const GpuView*> ambiguous_;
};

/// Sets aside the GPUs that are not this user's to examine.
void reserve_gpus(std::vector<GpuView>& gpus, const Host& host, const Knowledge& knowledge);
/// Whether a mask variable's value selects none of the GPUs that its runtime could serve.
bool hides_every_gpu(const std::string& value, const std::vector<const GpuView*>& gpus);

}  // namespace cldoctor
