export type * from "./admission-objects.ts";
export { formatSelector, selects } from "./label-selector.ts";
export type * from "./objects.ts";
export type * from "./pod-answers.ts";
export type * from "./pod-rules.ts";
export * from "./snapshot.ts";
export { applyEvent, type WatchEvent } from "./apply-event.ts";
export { gapsIn, isUnread } from "./coverage.ts";
export { canonicalQuantity, formatQuantity, parseQuantity, type Quantity } from "./defaults/quantity.ts";
export { needsSchema, trimFor } from "./custom-schemas.ts";
export { type Fields, isFields } from "./defaults/fields.ts";
export { withDefaults } from "./defaults/with-defaults.ts";
export { groupBy } from "./group-by.ts";
export {
  apiVersionOf,
  groupOf,
  HELD_KINDS,
  type HeldKind,
  heldKindOf,
  isOptional,
  OPTIONAL_COLLECTIONS,
} from "./kinds.ts";
export { type Mentions, mentionsOf, type Rules } from "./redaction/mentions.ts";
export { redactQuoted, redactSecretsOf } from "./redaction/quoted.ts";
export { lacksText } from "./redaction/redact.ts";
export { redactSettings } from "./redaction/settings.ts";
export { failingHooks } from "./start-up.ts";
export { keepWhole, outline, parameterFor, trim } from "./trim.ts";
export { UserError } from "./user-error.ts";
export { withFields } from "./with-fields.ts";
