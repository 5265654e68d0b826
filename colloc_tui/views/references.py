"""The works that the methods cite. Those of the measures are as Evert et al. (2017) list them."""

EVALUATION = "Evert et al. 2017"
N_BEST = "Baroni & Evert 2007"

# A work that is missing here is cited by its author and year alone.
REFERENCES = {
    N_BEST: "Baroni, M. & Evert, S. (2007). You shall know a word by the company it keeps! "
    "Collocation extraction with statistical association measures, part 2. Slides, Potsdam.",
    "Church et al. 1991": "Church, K., Gale, W.A., Hanks, P. & Hindle, D. (1991). Using Statistics "
    "in Lexical Analysis. In Lexical Acquisition: Using On-line Resources to Build a Lexicon. "
    "Lawrence Erlbaum, pp. 115–164.",
    "Church & Hanks 1990": "Church, K.W. & Hanks, P. (1990). Word Association Norms, Mutual "
    "Information, and Lexicography. Computational Linguistics, 16(1), pp. 22–29.",
    "Daille 1994": "Daille, B. (1994). Approche mixte pour l'extraction automatique de "
    "terminologie: statistiques lexicales et filtres linguistiques. Ph.D. thesis, Université "
    "Paris 7.",
    "Dunning 1993": "Dunning, T.E. (1993). Accurate Methods for the Statistics of Surprise and "
    "Coincidence. Computational Linguistics, 19(1), pp. 61–74.",
    "Evert 2008": "Evert, S. (2008). Corpora and collocations. In A. Lüdeling & M. Kytö (eds.) "
    "Corpus Linguistics. An International Handbook, chapter 58. Berlin, New York: Mouton de "
    "Gruyter, pp. 1212–1248.",
    EVALUATION: "Evert, S., Uhrig, P., Bartsch, S. & Proisl, T. (2017). E-VIEW-alation – a "
    "Large-scale Evaluation Study of Association Measures for Collocation Identification.",
    "Gries 2013": "Gries, S.T. (2013). 50-something years of work on collocations: What is or "
    "should be next. International Journal of Corpus Linguistics, 18(1), pp. 137–165.",
    "Johnson 1999": "Johnson, M. (1999). Confidence intervals on likelihood estimates for "
    "estimating association strengths. Unpublished technical report.",
    "Pedersen & Bruce 1996": "Pedersen, T. & Bruce, R. (1996). What to Infer from a Description. "
    "Technical Report 96-CSE-04, Southern Methodist University, Dallas, TX.",
    "Rychlý 2008": "Rychlý, P. (2008). A Lexicographer-Friendly Association Score. In P. Sojka & "
    "A. Horák (eds.) Proceedings of Recent Advances in Slavonic Natural Language Processing "
    "(RASLAN 2008). Brno: Masaryk University, pp. 6–9.",
    "Yates 1934": "Yates, F. (1934). Contingency tables involving small numbers and the χ² test. "
    "Supplement to the Journal of the Royal Statistical Society, 1, pp. 217–235.",
}
