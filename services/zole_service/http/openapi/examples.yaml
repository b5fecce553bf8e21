# Examples for the OpenAPI document, where those of the fields would not make sense together.
# The tests validate each against its schema.

# By schema: laid over its required fields, or the whole example if it has none.
schemas:
  NewTable: {rules: {deals: 12, turn_seconds: null}, bots: [easy, easy]}
  NewTournament: {rules: {preset: federation, deals: 16}, round_minutes: 50}
  NewSeat: {seat: 1}
  Voiding: {reason: dispute, note: Ticket 4711., deal: 2}
  EventPage: {next: 15}
  Verification: &proved {chain_only_from: null, fault: null, caveats: []}
  StoredVerification: {<<: *proved, disagreements: []}
  LedgerLine: {reason: null}

# Bodies that are not one JSON value: by operation, or else by media type.
texts:
  application/x-ndjson: &export |
    {"table":"7f3a9c1e5b2d4068a1c3","seq":6,"type":"table_started","v":1,"at":"2027-01-05T18:00:02.120Z","by":{"kind":"service","id":null},"data":{},"prev":"2969…d92b","hash":"1d72…e65f"}
  import_tables application/octet-stream: *export
  text/csv: |
    "table","seq","at","kind","deal","dealer","contract","declarer","outcome","seat","player","name","bot","points","total"
    "7f3a9c1e5b2d4068a1c3",17,"2027-01-05T18:00:02.120Z","deal",1,2,"zole",0,"lost",0,"9614409bf7ebb4cdddd9","Anna","",-16,-16
  download_results text/csv: |
    "rank","player","name","round_1_table","round_1_points","round_1_match_points","points","match_points","prize","status"
    1,"9614409bf7ebb4cdddd9","Anna",2,14,6,14,6,0,"active"
  replay_table text/plain: |
    The table, 2027-01-05 (UTC)
         6 18:00:02.120  Every seat is filled, and play begins.
  replay_table application/x-ndjson: |
    {"seq":6,"type":"table_started","at":"2027-01-05T18:00:02.120Z","by":{"kind":"service","id":null},"data":{},"text":"Every seat is filled, and play begins."}
  verify_everything application/x-ndjson: |
    {"summary":{"verdict":"proved","tables":1,"events":140,"proved":1,"in_play":0,"unproved":0,"unsound":0,"disagreements":0}}
