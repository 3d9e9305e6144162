import type { ComponentChildren, JSX } from "preact";
import { DOUBLE_TAP_MS } from "./taps";
import { useHasLasted } from "./time";

interface Props {
  onPress(): void;
  isEnabled?: boolean;
  /** Pressing it cannot be taken back. */
  commits?: boolean;
  class?: string;
  label?: string;
  children: ComponentChildren;
}

/** While disabled it keeps its place and the keyboard's focus. */
export function Button({ onPress, isEnabled = true, commits, label, children, ...rest }: Props): JSX.Element {
  return (
    <button type="button" class={rest.class} aria-label={label} aria-disabled={!isEnabled} data-commits={commits || undefined} onClick={() => isEnabled && onPress()}>
      {children}
    </button>
  );
}

/** For an irreversible action whose button comes and goes. It does nothing until it has been in view for a moment. */
export function ArmedButton({ isEnabled = true, ...rest }: Props): JSX.Element {
  const isArmed = useHasLasted(true, DOUBLE_TAP_MS);
  return <Button {...rest} commits isEnabled={isEnabled && isArmed} />;
}

/** The names whose value is true, for a `class`. */
export function classes(flags: Record<string, unknown>): string {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}
