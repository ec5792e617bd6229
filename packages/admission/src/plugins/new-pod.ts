import { minorOf } from "@gatewatch/reference";
import { withFields } from "@gatewatch/snapshot";
import type { Environment } from "../environment.ts";
import { type AdmissionRequest, UNKNOWN } from "../request.ts";
import { createsPod } from "./plugin.ts";
import { qosClass, SIDES, unknownAmount } from "./pod-resources.ts";
import { asPod, type Pod, read, withContainers, withContext } from "./pod.ts";
import { withProfilesSynced } from "./security-profiles.ts";

function without(pod: Pod, field: string): Pod {
  if (pod.spec[field] === undefined) return pod;
  const { [field]: _, ...spec } = pod.spec;
  return { ...pod, spec };
}

/** The server drops the fields of a pod or a template whose gates are off. */
export function withoutGatedFields(sent: Pod, environment: Environment): Pod {
  let pod = sent;
  if (!environment.hasGate("PodLevelResources")) pod = without(pod, "resources");
  if (!environment.hasGate("UserNamespacesSupport")) pod = without(pod, "hostUsers");
  if (!environment.hasGate("ProcMountType")) {
    pod = withContainers(pod, (it) =>
      read(it, "securityContext", "procMount") ? withContext(it, { procMount: "Default" }) : it,
    );
  }
  return pod;
}

/** What the server does to a new pod between the mutating and the validating stage. */
export function withPodPrepared(request: AdmissionRequest, environment: Environment): AdmissionRequest {
  const sent = createsPod(request) ? asPod(request.object) : undefined;
  if (!sent) return request;
  const pod = withProfilesSynced(withoutGatedFields(sent, environment), minorOf(environment.version));
  const isKnown = SIDES.every((side) => !unknownAmount(sent, side, "cpu") && !unknownAmount(sent, side, "memory"));
  const status = { phase: "Pending", qosClass: isKnown ? qosClass(pod) : UNKNOWN };
  return { ...request, object: withFields(pod, { status }) };
}
