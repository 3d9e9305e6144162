type Child = Node | string | undefined | false;

/** Builds an element. Strings become text nodes, so nobody's name is ever read as HTML. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return element("div", { className }, ...children);
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, label);
}

export function setClasses(target: Element, classes: Record<string, boolean>): void {
  for (const [name, isSet] of Object.entries(classes)) target.classList.toggle(name, isSet);
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}
