import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Lab } from "../state/lab.js";

export const LabContext = createContext<Lab | undefined>(undefined);

/** The playground that this component is in. */
export function useLab(): Lab {
  return useContext(LabContext) as Lab;
}
