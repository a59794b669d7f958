// What each status is called, and what to do about it.

export const STATUS = {
  running: { name: "Running", mark: "●" },
  complete: { name: "Complete", mark: "✓" },
  partial: { name: "Partial", mark: "⚠", next: "What was found is below. Mend the cause, then resume it or ask a follow-up." },
  no_evidence: { name: "No evidence", mark: "○", next: "Try other words, a greater depth, or add your own files." },
  failed: { name: "Failed", mark: "✗", next: "Run deep-inquire doctor on the server to see how to mend it, then ask again." },
  cancelled: { name: "Cancelled", mark: "–", next: "Resume carries on where it stopped." },
  interrupted: { name: "Interrupted", mark: "–", next: "The server stopped during this run. Resume carries on where it was." },
};
