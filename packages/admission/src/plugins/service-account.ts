import { withFields } from "@gatewatch/snapshot";
import type { RequestBody } from "../request.ts";
import { createsPod, type Plugin, UNKNOWN_POD } from "./plugin.ts";
import { asPod, isUnknown, mapsIn, type Pod, read, withContainers, withSpec, textOf } from "./pod.ts";

const MOUNT_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
const VOLUME_PREFIX = "kube-api-access-";

const TOKEN_VOLUME = {
  // The server's suffix is five random characters.
  name: `${VOLUME_PREFIX}x7k2p`,
  projected: {
    defaultMode: 0o644,
    sources: [
      { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
      { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
      {
        downwardAPI: {
          items: [{ path: "namespace", fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" } }],
        },
      },
    ],
  },
};

function withToken(pod: Pod): Pod {
  const volumes = mapsIn(pod.spec.volumes);
  const own = volumes.find(({ name }) => String(name).startsWith(VOLUME_PREFIX));
  const mount = { name: (own ?? TOKEN_VOLUME).name, readOnly: true, mountPath: MOUNT_PATH };
  const mounted = withContainers(pod, (container): RequestBody => {
    const mounts = mapsIn(container.volumeMounts);
    if (isUnknown(container.volumeMounts) || mounts.some(({ mountPath }) => mountPath === MOUNT_PATH)) return container;
    return withFields(container, { volumeMounts: [...mounts, mount] });
  });
  if (own || mounted === pod || isUnknown(pod.spec.volumes)) return mounted;
  return withSpec(mounted, { volumes: [...volumes, TOKEN_VOLUME] });
}

export const serviceAccount: Plugin = (request, { podRules }) => {
  if (!createsPod(request)) return undefined;
  const pod = asPod(request.object);
  if (!pod) return UNKNOWN_POD;
  const mirror = read(pod, "metadata", "annotations", "kubernetes.io/config.mirror");
  if (mirror !== undefined && !isUnknown(mirror)) return {};

  const name = textOf(pod.spec.serviceAccountName) || "default";
  if (isUnknown(name)) return { doubt: { cause: "value", path: ["spec", "serviceAccountName"] } };
  const wanted = { kind: "ServiceAccount", namespace: request.namespace, name } as const;
  const { found, doubt } = podRules.find(wanted);
  let object = withSpec(pod, { serviceAccountName: name, serviceAccount: name });
  if (pod.spec.automountServiceAccountToken ?? found?.automountServiceAccountToken ?? true) object = withToken(object);
  if (!pod.spec.imagePullSecrets && found?.imagePullSecrets?.length) {
    object = withSpec(object, { imagePullSecrets: found.imagePullSecrets });
  }
  if (found || doubt) return { object, doubt };
  const reason = `error looking up service account ${request.namespace}/${name}: serviceaccount "${name}" not found`;
  return { object, refusals: [{ cause: "missing", missing: wanted, reason }] };
};
