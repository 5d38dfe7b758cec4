// Package intake turns the bytes of a request into observations, or says why it cannot.
//
// Package sheet turns the bytes into rows of cells, and package meaning reads one cell. Here, in one pass:
//
//  1. The first rows give a plan, which says what each column is. A publisher's layout is known by its header.
//  2. Each row is sorted into figures, something to pass over, a footer or a bad row.
//  3. The words that describe the figures are judged, and the figures get the scale, year and date that those give.
//  4. The figures are compared with package reference, which tells their series whatever the words say.
//
// What is not understood is asked about, with the option that settles it. [Read] is safe for concurrent use.
//
// # Formats
//
// Three formats are read by the project's own code. encoding/csv cannot both take the bare quotes in the IMF's notes
// and refuse an open quote that swallows rows. An xlsx is streamed through encoding/xml, because excelize holds a row
// of any size in memory. An xls is opened with mscfb, and its records are read here: of the Go libraries tried,
// extrame/xls misreads the World Bank's cells, and shakinm/xlsReader is under the GPL and panics on damaged files.
//
// # Adding a spelling or a publisher
//
// Countries and aggregates are lines of node/gdp/countries.txt. Its codes and names are from ISO 3166-1 and from the
// publishers; what each publisher's spelling means is model-labelled.
//
// A publisher is a row of layouts.go: its headers, its columns' roles and what its codes stand for. Headers of any
// table are in roles.go, and the words of a series in meaning/vocabulary.go. Add a small table of the new shape to
// layouts_test.go.
//
//	go test ./node/gdp ./node/intake/...
//	go test ./node/intake -run '^$' -fuzz FuzzText -fuzztime 30s -fuzzminimizetime 1s
//
// # Rows of another series
//
// A row is passed over if a cell that is about its figure names something else:
//
//   - a series, unit or type such as "GDP per capita" or "EUR million";
//   - a sector, industry, city, state or partner other than "Total";
//   - on population and on a coded board, a sex, an age group, "Urban" or "Rural";
//   - a yes under a header such as "PPP" or "Per capita";
//   - a source that says PPP, constant prices or per capita, unless the header or the row says "GDP, current US$".
//
// Of the rows and columns that remain, those that name the series best are read. If a country is left with no figure,
// the receipt's notes name it.
//
// A Currency column may be about the figure, or only name each country's money. It is ignored if the header or the
// cells of the figures say dollars, or if those of three countries with other currencies match the reference. It
// drops rows if a country has one in dollars and one in another currency. Otherwise the file is refused.
package intake
