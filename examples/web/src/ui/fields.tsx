import type { ComponentChildren, JSX, TargetedSubmitEvent } from "preact";
import { useId, useState } from "preact/hooks";
import { words } from "../words";

const MOST_NAME_BYTES = 128;

interface ChoicesProps<T> {
  legend: string;
  options: readonly T[];
  chosen: T;
  onChoose(option: T): void;
  labelOf(option: T): ComponentChildren;
}

export function Choices<T>({ legend, options, chosen, onChoose, labelOf }: ChoicesProps<T>): JSX.Element {
  const name = useId();
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class={options.length === 2 ? "choices two" : "choices"}>
        {options.map((option, index) => (
          <label key={index}>
            <input type="radio" name={name} checked={option === chosen} onChange={() => onChoose(option)} />
            {labelOf(option)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  problem?: string;
  isSecret?: boolean;
}

export function Field({ label, value, onChange, problem, isSecret }: FieldProps): JSX.Element {
  const problemId = useId();
  return (
    <div class="field">
      <label>
        {label}
        <input
          {...(isSecret ? { type: "password" } : { type: "text" })}
          value={value}
          autocomplete="off"
          aria-invalid={Boolean(problem)}
          aria-describedby={problem && problemId}
          onInput={(input) => onChange(input.currentTarget.value)}
        />
      </label>
      {problem && (
        <p id={problemId} class="problem" role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}

export function Form({ onSubmit, children }: { onSubmit(): void; children: ComponentChildren }): JSX.Element {
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = event.currentTarget;
    onSubmit();
    requestAnimationFrame(() => form.querySelector<HTMLElement>("[aria-invalid=true]")?.focus());
  };
  return <form onSubmit={submit}>{children}</form>;
}

interface OneFieldProps {
  label: string;
  action: string;
  initial?: string;
  problemWith(typed: string): string | undefined;
  onSubmit(typed: string): void;
}

export function OneField({ label, action, initial = "", problemWith, onSubmit }: OneFieldProps): JSX.Element {
  const [typed, setTyped] = useState(initial);
  const [hasTried, setHasTried] = useState(false);
  const problem = problemWith(typed);
  return (
    <Form onSubmit={() => (problem ? setHasTried(true) : onSubmit(typed))}>
      <Field label={label} value={typed} onChange={setTyped} problem={hasTried ? problem : undefined} />
      <button>{action}</button>
    </Form>
  );
}

/** The service compares names exactly, so two that look alike must be made so. */
export function tidyName(typed: string): string {
  return typed.normalize().replace(/\s+/g, " ").trim();
}

export function problemWithName(typed: string): string | undefined {
  const name = tidyName(typed);
  if (!name) return words.nameMissing;
  if (/\p{Cc}/u.test(name)) return words.nameUnprintable;
  return new TextEncoder().encode(name).length > MOST_NAME_BYTES ? words.nameTooLong : undefined;
}

export function problemWithGroup(typed: string): string | undefined {
  return /^[\w.:-]{1,128}$/.test(typed.trim()) ? undefined : words.groupMisspelt;
}
