//! Reads gene sets from GMT, or from GAF 2 with the ontology that its terms belong to.
//!
//! A gene of a term is also a gene of every term above it by `is_a` or `part_of`. `NOT` lines are left out.

mod ontology;

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use self::ontology::Ontology;
use super::text;
use crate::{Error, Result};

/// The sets of one file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GeneSets {
    /// Every gene that the file names.
    pub genes: Vec<String>,
    /// The sets that hold a gene, in order of id.
    pub sets: Vec<GeneSet>,
    /// What the user should know about how the files were read.
    pub notices: Vec<String>,
}

/// One set.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GeneSet {
    /// Such as `GO:0042254`.
    pub id: String,
    /// Such as `ribosome biogenesis`. The id, if there is no other.
    pub name: String,
    /// Indices into [`GeneSets::genes`], rising.
    pub members: Vec<usize>,
    /// The terms directly above it, as indices into [`GeneSets::sets`]. Empty without an ontology.
    pub parents: Vec<usize>,
}

impl GeneSets {
    /// Reads GMT or GAF, whichever the file holds. GAF needs its ontology in OBO format.
    pub fn read(path: &Path, ontology: Option<&Path>) -> Result<Self> {
        let (mut genes, mut indices) = (Vec::new(), FxHashMap::default());
        let mut sets: BTreeMap<String, GeneSet> = BTreeMap::new();
        let mut is_gaf = None;
        text::for_each_line(path, |number, line| {
            // A spreadsheet saves GMT with commas or semicolons, and with quotes.
            let delimiter = ['\t', ';', ','].into_iter().find(|&mark| line.contains(mark)).unwrap_or('\t');
            let cells = cells(line, delimiter);
            if line.starts_with(['!', '#']) || cells.iter().all(|cell| cell.is_empty()) {
                return Ok(());
            }
            let fits_gaf = cells.len() >= 13 && cells[4].contains(':') && cells[8].len() == 1;
            let (id, name, members) = match *is_gaf.get_or_insert(fits_gaf) {
                true if ontology.is_none() => {
                    let cause = "GAF lists each gene under its narrowest terms only; add --ontology, such as go-basic.obo";
                    return Err(Error::in_file(path, cause));
                }
                true if !fits_gaf => {
                    return Err(Error::at_line(path, number, "expected the 15 to 17 columns of GAF"));
                }
                true if cells[3].split('|').any(|word| word.eq_ignore_ascii_case("NOT")) => return Ok(()),
                true => (cells[4], "", if cells[2].is_empty() { &cells[1..2] } else { &cells[2..3] }),
                false if cells.len() < 2 => {
                    let cause = "expected GMT (a name, a description and genes, with tabs between) or GAF";
                    return Err(Error::at_line(path, number, cause));
                }
                false => (cells[0], cells[1], &cells[2..]),
            };
            let set = sets.entry(id.to_owned()).or_default();
            if !(name.starts_with("http") || name.eq_ignore_ascii_case("na")) {
                name.clone_into(&mut set.name);
            }
            // Enrichr may put a weight after a gene.
            let members =
                members.iter().filter_map(|cell| cell.split(',').next()).filter(|gene| !gene.is_empty());
            set.members.extend(members.map(|gene| {
                indices.get(gene).copied().unwrap_or_else(|| {
                    indices.insert(gene.to_owned(), genes.len());
                    genes.push(gene.to_owned());
                    genes.len() - 1
                })
            }));
            Ok(())
        })?;
        sets.retain(|_, set| !set.members.is_empty());
        if sets.is_empty() {
            return Err(Error::in_file(path, "the file holds no gene sets"));
        }
        let ontology = ontology.map(Ontology::read).transpose()?;
        Ok(Self { genes, ..Self::assemble(sets, ontology.as_ref()) })
    }

    fn assemble(mut sets: BTreeMap<String, GeneSet>, ontology: Option<&Ontology>) -> Self {
        let mut notices = Vec::new();
        if let Some(ontology) = ontology {
            let unknown: Vec<_> = sets.keys().filter(|id| ontology.term(id).is_none()).collect();
            if let Some(example) = unknown.first() {
                notices.push(format!(
                    "{} term(s), such as {example}, are not in the ontology, so their genes count for no wider term",
                    unknown.len()
                ));
            }
            for (id, set) in std::mem::take(&mut sets) {
                for wider in ontology.with_ancestors(&id) {
                    let name = ontology.term(wider).map_or(&set.name, |term| &term.name);
                    let wider = sets.entry(wider.to_owned()).or_default();
                    wider.name.clone_from(name);
                    wider.members.extend(&set.members);
                }
            }
        }
        let ids: Vec<String> = sets.keys().cloned().collect();
        let finish = |(id, GeneSet { name, mut members, .. }): (String, GeneSet)| {
            members.sort_unstable();
            members.dedup();
            members.shrink_to_fit();
            let parents = ontology.iter().flat_map(|ontology| ontology.parents(&id));
            let parents =
                parents.filter_map(|parent| ids.binary_search_by(|id| id[..].cmp(parent)).ok()).collect();
            GeneSet { name: if name.is_empty() { id.clone() } else { name }, id, members, parents }
        };
        Self { genes: Vec::new(), sets: sets.into_iter().map(finish).collect(), notices }
    }

    /// The set with this id or name, in any letter case.
    pub fn find(&self, term: &str) -> Result<&GeneSet> {
        let plain = |text: &str| text.trim().to_lowercase().replace(['_', ':'], " ");
        let wanted = plain(term);
        let passing =
            |test: &dyn Fn(&GeneSet) -> bool| self.sets.iter().filter(|set| test(set)).collect::<Vec<_>>();
        let tests: [&dyn Fn(&GeneSet) -> bool; _] =
            [&|set| set.id == term, &|set| plain(&set.id) == wanted, &|set| plain(&set.name) == wanted];
        if let Some([set]) = tests.into_iter().map(passing).find(|found| !found.is_empty()).as_deref() {
            return Ok(set);
        }
        let mut close =
            passing(&|set| plain(&set.id).contains(&wanted) || plain(&set.name).contains(&wanted));
        close.sort_by_key(|set| set.name.len());
        if close.is_empty() {
            close.extend(&self.sets);
            close.sort_by_cached_key(|set| {
                [&set.id, &set.name].map(|own| strsim::levenshtein(&plain(own), &wanted)).into_iter().min()
            });
        }
        let examples = close.into_iter().take(4).map(|set| format!("{} ({})", set.id, set.name));
        let examples = examples.collect::<Vec<_>>().join(", ");
        Err(Error::usage(format!("no one gene set is called {term}; the file has sets such as {examples}")))
    }

    /// The names of a set's genes.
    pub fn genes_of<'a>(&'a self, set: &'a GeneSet) -> impl Iterator<Item = &'a str> {
        set.members.iter().map(|&gene| &self.genes[gene][..])
    }
}

fn cells(line: &str, delimiter: char) -> Vec<&str> {
    let mut is_quoted = false;
    let splits = |letter: char| {
        is_quoted ^= letter == '"' && delimiter != '\t';
        letter == delimiter && !is_quoted
    };
    line.split(splits).map(|cell| cell.trim().trim_matches('"')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text::tests::file_of;

    fn genes(sets: &GeneSets, term: &str) -> String {
        sets.genes_of(sets.find(term).unwrap()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_set_is_found_by_id_or_name_however_the_file_was_saved() {
        for text in
            ["S:1\tRibosome, large\tA\tB\tA\nS:2\tna\tC\n", "S:1,\"Ribosome, large\",A,B\r\nS:2,,C,\r\n"]
        {
            let sets = GeneSets::read(file_of(text).path(), None).unwrap();
            assert_eq!([genes(&sets, "ribosome, LARGE"), genes(&sets, "s:2")], ["A B", "C"]);
            assert!(sets.find("ribosome").unwrap_err().to_string().contains("S:1 (Ribosome, large)"));
        }
    }

    #[test]
    fn annotations_rise_through_is_a_and_part_of_only() {
        let obo = file_of(
            "format-version: 1.2\n\n[Term]\nid: GO:1\nname: top\n\n[Term]\nid: GO:2\nname: middle\nis_a: GO:1 ! top\n\n\
             [Term]\nid: GO:3\nname: part\nalt_id: GO:33\nrelationship: part_of GO:2 ! middle\n\n\
             [Term]\nid: GO:4\nname: control\nrelationship: regulates GO:2\n\n[Typedef]\nid: part_of\nis_a: GO:4\n",
        );
        let lines = [("A", "involved_in", 33), ("B", "", 2), ("C", "NOT|involved_in", 3), ("D", "", 4)].map(
            |(gene, qualifier, term)| {
                format!("DB\tX\t{gene}\t{qualifier}\tGO:{term}\tPMID:1\tIDA\t\tP\t\t\tgene\ttaxon:1\t20200101\tDB\n")
            },
        );
        let gaf = file_of(format!("!gaf-version: 2.2\n{}", lines.concat()));
        let sets = GeneSets::read(gaf.path(), Some(obo.path())).unwrap();
        assert_eq!(
            ["top", "middle", "GO:3", "control"].map(|term| genes(&sets, term)),
            ["A B", "A B", "A", "D"]
        );
        let parents: Vec<_> = sets.sets.iter().map(|set| &set.parents[..]).collect();
        assert_eq!(parents, [&[][..], &[0], &[1], &[]]);
        assert!(GeneSets::read(gaf.path(), None).unwrap_err().to_string().contains("--ontology"));
    }
}
