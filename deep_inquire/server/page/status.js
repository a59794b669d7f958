// What each status is called, and what to do about it.

const MEND = "Once that is put right, press Resume: it tries again what failed and keeps the rest. A new key needs the server restarted first.";

export const STATUS = {
  running: { name: "Running", mark: "●" },
  complete: { name: "Complete", mark: "✓" },
  partial: { name: "Partial", mark: "⚠", resumable: true, next: `What was found is below. ${MEND}` },
  no_evidence: { name: "No evidence", mark: "○", next: "Try other words, a greater depth, or add your own files." },
  failed: { name: "Failed", mark: "✗", resumable: true, next: MEND },
  cancelled: { name: "Cancelled", mark: "–", resumable: true, next: "Resume carries on where it stopped." },
  interrupted: { name: "Interrupted", mark: "–", resumable: true, next: "The server stopped during this run. Resume carries on where it was." },
};
