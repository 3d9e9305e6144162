import { useEffect, useState } from "preact/hooks";
import { ask, tidyName } from "./club";
import { remember } from "./device";
import { setName } from "./names";
import { words } from "./words";

export interface Visitor {
  /** Their player id. */
  id: string;
  /** Empty until they have given one. */
  name: string;
  /** Without a typed name, they keep the one that they have, or else get `suggestedName`. */
  rename(typed: string | undefined): Promise<void>;
  suggestedName: string;
}

/** Who the club says this browser is. On a first visit, that is a new guest. */
export function useVisitor(): { visitor?: Visitor; error?: unknown } {
  const [known, setKnown] = useState<ReturnType<typeof useVisitor>>({});
  useEffect(() => {
    const become = (id: string, name: string): void => {
      const suggestedName = name || `${words.guest} ${id.slice(0, 4).toUpperCase()}`;
      const rename = async (typed: string | undefined): Promise<void> => {
        // Another tab or device may have given them a name meanwhile.
        const wanted = typed === undefined ? (await ask("enter", {})).name || suggestedName : tidyName(typed);
        await ask("rename", { name: wanted });
        become(id, wanted);
      };
      remember("member", id);
      setName(id, name);
      setKnown({ visitor: { id, name, rename, suggestedName } });
    };
    ask("enter", {}).then(
      ({ id, name }) => become(id, name),
      (error: unknown) => setKnown({ error }),
    );
    // Tabs share the cookie, so when one becomes somebody else, so must the rest.
    const follow = ({ key, oldValue }: StorageEvent): void => void (key === "member" && oldValue && location.reload());
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, []);
  return known;
}
