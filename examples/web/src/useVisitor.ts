import { useEffect, useState } from "preact/hooks";
import { ask } from "./club";
import { remember } from "./device";
import { setName } from "./names";

export interface Visitor {
  /** Their player id. */
  id: string;
  /** Empty until they have given one. */
  name: string;
  rename(name: string): Promise<void>;
}

/** Who the club says this browser is. On a first visit, that is a new guest. */
export function useVisitor(): { visitor?: Visitor; error?: unknown } {
  const [known, setKnown] = useState<ReturnType<typeof useVisitor>>({});
  useEffect(() => {
    const become = (id: string, name: string): void => {
      const rename = async (wanted: string): Promise<void> => {
        if (wanted === name) return;
        await ask("rename", { name: wanted });
        become(id, wanted);
      };
      remember("member", id);
      setName(id, name);
      setKnown({ visitor: { id, name, rename } });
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
