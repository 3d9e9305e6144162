import type { ComponentChildren, JSX, TargetedSubmitEvent } from "preact";
import { useId, useState } from "preact/hooks";
import { faultOfName, GROUP_PATTERN, tidyName } from "../club";
import { useDraft } from "../device";
import { words } from "../words";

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

export function Check({ label, isChecked, onChange }: { label: string; isChecked: boolean; onChange(isChecked: boolean): void }): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" checked={isChecked} onChange={() => onChange(!isChecked)} />
      {label}
    </label>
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
  /** Tells its draft from the others. */
  name: string;
  label: string;
  action: string;
  initial?: string;
  problemWith(typed: string): string | undefined;
  onSubmit(typed: string): void;
}

export function OneField({ name, label, action, initial = "", problemWith, onSubmit }: OneFieldProps): JSX.Element {
  const [typed, setTyped] = useDraft(name, initial);
  const [hasTried, setHasTried] = useState(false);
  const problem = problemWith(typed);
  return (
    <Form onSubmit={() => (problem ? setHasTried(true) : onSubmit(typed))}>
      <Field label={label} value={typed} onChange={setTyped} problem={hasTried ? problem : undefined} />
      <button>{action}</button>
    </Form>
  );
}

export function problemWithName(typed: string): string | undefined {
  const fault = faultOfName(tidyName(typed));
  return fault && words.nameFaults[fault];
}

export function problemWithGroup(typed: string): string | undefined {
  return GROUP_PATTERN.test(typed.trim()) ? undefined : words.groupMisspelt;
}
