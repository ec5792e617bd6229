import type { KubeObject, Snapshot, WebhookSpec } from "@gatewatch/snapshot";
import { kept } from "../cluster/cache.ts";
import type { Fix } from "../report.ts";
import { subjectOf } from "../subject.ts";
import { type Change, type Edit, edited, isConfiguration } from "./change.ts";
import { commandsFor, portable } from "./commands.ts";
import { diffYaml } from "./diff.ts";
import { durableForms } from "./durable.ts";
import { installedMinor } from "./helm-values.ts";

/** A webhook's name with the fields that differ from its other version, or all of it but the CA bundle if it has none. */
function differing({ name, ...fields }: WebhookSpec, other: WebhookSpec | undefined): object {
  if (!other)
    return { name, ...fields, clientConfig: { ...fields.clientConfig, caBundle: fields.clientConfig.caBundle && "…" } };
  const changed = Object.entries(fields).filter(([field, value]) => value !== other[field as keyof WebhookSpec]);
  return { name, ...Object.fromEntries(changed) };
}

/** The object without what would bury the change: its status, most metadata, and what is the same in its webhooks. */
function shown(object: KubeObject, other: KubeObject | undefined): object {
  const { apiVersion, kind, metadata, status: _status, ...fields } = object as KubeObject & { status?: unknown };
  const { name, namespace, labels } = metadata;
  if (kind === "Namespace") return { apiVersion, kind, metadata: { name, labels } };
  if (!isConfiguration(object)) return { apiVersion, kind, metadata: { name, namespace }, ...fields };
  const others = (other && isConfiguration(other) && other.webhooks) || [];
  const webhooks = object.webhooks
    ?.filter((webhook) => !others.includes(webhook))
    .map((webhook) =>
      differing(
        webhook,
        others.find((it) => it.name === webhook.name),
      ),
    );
  return { apiVersion, kind, metadata: { name }, webhooks };
}

function diffOf(edit: Edit): string {
  const after = edited(edit);
  return diffYaml(shown(edit.object, after), after && shown(after, edit.object));
}

type Setting = Pick<Snapshot, "source" | "provider" | "workloads">;

export type Forms = Pick<Fix, "diff" | "commands" | "undo" | "durable">;

/** Objects outlive a judgement, and a live cluster is judged at every change, so their forms are kept with them. */
const known = new WeakMap<KubeObject, Map<string, Forms>>();

function formsOfOne(snapshot: Setting, edit: Edit): Forms {
  const forms = known.get(edit.object) ?? new Map<string, Forms>();
  known.set(edit.object, forms);
  const key = JSON.stringify([snapshot.source.context, snapshot.provider, installedMinor(snapshot, edit), edit.patch]);
  return kept(forms, key, () => {
    const { commands, undo } = commandsFor(snapshot, edit);
    return { diff: diffOf(edit), commands, undo, durable: durableForms(snapshot, [edit]) };
  });
}

export function formsOf(snapshot: Setting, edits: Edit[]): Forms {
  const each = edits.map((edit) => formsOfOne(snapshot, edit));
  if (each.length === 1) return each[0] as Forms;
  return {
    diff: each.map(({ diff }) => diff).join("\n"),
    commands: each.flatMap(({ commands }) => commands),
    undo: each.toReversed().flatMap(({ undo }) => undo),
    durable: durableForms(snapshot, edits),
  };
}

/** A change as an operator uses it. It carries a `patch` only where it is one patch on `subject`. */
export function present(snapshot: Setting, change: Change, subject: KubeObject | undefined, proof?: Fix["proof"]): Fix {
  const { title, description, givesUp, edits } = change;
  const only = edits.length === 1 ? edits[0] : undefined;
  const { diff, commands, undo, durable } = formsOf(snapshot, edits);
  return {
    title,
    description,
    givesUp,
    patch: only?.patch && only.object === subject ? portable(only.object, only.patch) : undefined,
    edits: edits.map(({ object, patch }) => ({ subject: subjectOf(object), patch })),
    diff,
    commands,
    undo,
    durable,
    proof,
  };
}
