package kube

// release is the objects that go to the cluster together, indexed.
type release struct {
	*inspection
	objects   []placed
	installer Installer
	// givers holds the objects by their names, and by what they bring about.
	givers map[placedReference][]placed
	pods   map[podLabel][]placed
	// used is what pods and Ingresses name, and usedAlways what pods name that are no hooks. writable is what a role may change.
	used, usedAlways, writable map[reference]bool
	// selected holds the workloads that have a Service, and late the objects that are known to come too late.
	selected, late map[*summary]bool
	// workloads counts those that are no hooks.
	workloads           int
	hasJob, hasOperands bool
	steps               int
}

type podLabel struct{ namespace, key, value string }

type placedReference struct {
	reference
	namespace string
}

const everywhere = "*"

func newRelease(run *inspection, objects []placed) *release {
	r := &release{
		inspection: run, objects: objects, givers: map[placedReference][]placed{}, pods: map[podLabel][]placed{},
		used: map[reference]bool{}, usedAlways: map[reference]bool{}, writable: map[reference]bool{},
		selected: map[*summary]bool{}, late: map[*summary]bool{},
	}
	for _, o := range objects {
		r.index(o)
	}
	for _, o := range objects {
		if o.groupKind == serviceKind {
			for _, workload := range selectedBy(o, r.pods) {
				r.selected[workload.summary] = true
			}
		}
	}
	return r
}

func (r *release) index(o placed) {
	// Objects with Argo CD's hooks or waves are taken to be for Argo CD.
	if r.installer = max(r.installer, r.documents[o.document].Installer); o.forArgo {
		r.installer = ArgoCD
	}
	r.hasJob, r.hasOperands = r.hasJob || o.kind == "Job", r.hasOperands || o.mayMakePods()
	if o.pod != nil {
		for key, value := range o.labels {
			label := podLabel{o.home, key, value}
			r.pods[label] = append(r.pods[label], o)
		}
		if !o.isHook() {
			r.workloads++
		}
	}
	for _, one := range o.uses {
		r.used[one.reference], r.usedAlways[one.reference] = true, r.usedAlways[one.reference] || !o.isHook()
	}
	for _, one := range o.needs {
		r.used[reference{"Service", one.service}] = true
	}
	for _, one := range o.writes {
		r.writable[one] = true
	}
	add := func(given reference) {
		at := placedReference{given, o.home}
		if !o.namespaced {
			at.namespace = everywhere
		}
		r.givers[at] = append(r.givers[at], o)
	}
	if !o.custom {
		add(reference{o.kind, o.name})
	}
	for _, given := range o.gives {
		add(given)
	}
}

// giversOf returns the objects that are, or that bring about, what another one names.
func (r *release) giversOf(wanted reference, user placed) []placed {
	own := r.givers[placedReference{wanted, user.home}]
	shared := r.givers[placedReference{wanted, everywhere}]
	if !r.affords(comparison * (len(own) + len(shared))) {
		return nil
	}
	return append(own[:len(own):len(own)], shared...)
}

// Some checks compare all pairs, so their steps are counted. A search for a like name costs several for each.
const (
	mostSteps  = 1 << 24
	comparison = 16
)

func (r *release) affords(steps int) bool {
	r.steps += steps
	return r.steps <= mostSteps
}

// search returns the objects among which to look for one that was meant.
func (r *release) search() []placed {
	if !r.affords(comparison * len(r.objects)) {
		return nil
	}
	return r.objects
}
