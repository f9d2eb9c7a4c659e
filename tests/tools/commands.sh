#!/usr/bin/env bash
# fit, compare, predict and show, their exit codes, and what an interruption leaves behind.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
man_page=$(realpath "$2")

fit_linear() {
    linear_table >t.csv
    exits 0 fit t.csv --response y --method pls --components 3 --output m.fsel "$@"
}

test_predict_matches_columns_by_name_and_ignores_the_rest() {
    fit_linear
    printf 'c;remark;Sample;b;y;a\n4;<0,1;first;1;?;0,5\n1;7;second;3;;2\n' >new.csv
    exits 0 predict m.fsel new.csv
    has out 'Sample,y,y_lower,y_upper,distance,residual,flags'
    holds out 'abs(v["y"] - (v["Sample"] == "first" ? 7 : 6.5)) < 1e-9'
    cut -d';' -f1-5 new.csv >less.csv
    exits 3 predict m.fsel less.csv
    has err 'lacks 1 of the 3 columns that the model reads: a'
}

test_a_missing_value_costs_only_its_own_row() {
    fit_linear
    printf 'a,b,c\n1,NA,2\n1,2,2\n' >new.csv
    exits 3 predict m.fsel new.csv
    has err 'line 2, column 2 (b)'
    holds out 'NR == 2 ? v["y"] == "" && v["flags"] == "failed" : abs(v["y"] - 6) < 1e-9'
    fit_linear --missing mean
    exits 0 predict m.fsel new.csv
    holds out '(v["flags"] ~ /imputed/) == (NR == 2)'
}

test_wild_rows_are_named_with_their_causes_and_both_errors_are_printed() {
    linear_table >t.csv
    edit t.csv 'NR == 6 { $2 = -999 } NR == 12 { $4 = 500 }'
    exits 0 fit t.csv --response y --report r.html
    has out '2 wild rows set aside: line 6 (column b is -999), line 12 (y is 500, which' 'Not counting the wild rows: RMSE'
    awk '$1 == "y" { all = $2 } /^Not counting/ { rest = $7 } END { exit !(all > 70 && rest < 1e-6) }' out ||
        complain "the two errors are wrong"
    lacks out 'Take care' 'again: line 6'
    has r.html 'column b is -999'
    exits 0 fit t.csv --response y --outliers keep
    has out '2 wild rows kept in the fit'
}

test_the_default_model_predicts_new_spectra_and_flags_a_strange_one() {
    spectra_table 50 >all.csv
    head -n 41 all.csv >t.csv
    sed 2,41d all.csv >new.csv
    exits 0 fit t.csv --response fat --response water --output m.fsel
    has out 'The blend for water' 'It uses every feature' 'and 12 more' RMSE
    lacks out Selected
    exits 0 predict m.fsel new.csv
    cut -d, -f23 new.csv | sed 1s/fat/truth/ | paste -d, - out >both.csv
    holds both.csv 'abs(v["fat"] - v["truth"]) < 0.2 && v["fat_lower"] < v["fat"] && v["fat"] < v["fat_upper"]'
    edit new.csv 'NR == 2 { for (j = 2; j <= 21; j++) $j += j % 3 }'
    exits 0 predict m.fsel new.csv
    holds out 'NR > 2 || v["flags"] ~ /distance|residual/'
    has err flagged
}

test_a_sparse_model_checks_as_much_of_the_spectrum_as_the_table_has() {
    spectra_table 60 >t.csv
    exits 0 fit t.csv --response fat --method pls --max-features 2 --output m.fsel
    head -n 2 t.csv >new.csv
    edit new.csv 'NR == 2 { $21 += 0.2 }'
    exits 0 predict m.fsel new.csv
    holds out 'v["flags"] ~ /residual/'
    cut -d, -f1-20 new.csv >less.csv
    exits 0 predict m.fsel less.csv
    holds out 'v["flags"] == ""'
}

test_classes_come_back_as_the_table_spells_them() {
    local spelling
    for spelling in '' 's/beef/1000/; s/pork/-1/; s/veal/7/' 's/beef/01/; s/pork/02/; s/veal/010/'; do
        class_table | sed "$spelling" >t.csv
        exits 0 fit t.csv --class kind --output m.fsel
        has out 'AUC 1.00 (0.94 to 1.00), accuracy 100% (94 to 100)' # Wilson: 60 / (60 + 2²)
        exits 0 predict m.fsel t.csv
        cut -d, -f4 t.csv | sed 1s/kind/truth/ | paste -d, - out >both.csv
        holds both.csv 'v["kind"] "" == v["truth"] "" && v["p_" v["truth"]] > 0.5'
    done
}

test_show_prints_the_equation() {
    fit_linear
    exits 0 show m.fsel
    awk 'NF >= 2 { print $1, $2 }' out >terms
    has terms 'a 2' 'b -1' 'c 0.5' '(intercept) 5'
    has out 'Predicts: y' 'On held-out samples'
    exits 0 show m.fsel --c-array
    has out 'm_bytes[]' m_self_test
    exits 0 show m.fsel --c-array --name oil
    has out 'oil_bytes[]'
    exits 2 show m.fsel --c-array --name 'a b'
}

test_the_options_choose_the_method() {
    linear_table >t.csv
    exits 0 fit t.csv --response y
    has out 'Model: auto'
    local words
    for words in '--max-features 2 --scale unit' '--folds none --variant lasso --lambda 0.01' '--scale unit'; do
        # shellcheck disable=SC2086
        exits 0 fit t.csv --response y $words
        has out 'Model: lasso'
    done
    exits 0 fit t.csv --response y --components 2
    has out 'Model: pls, 2 components'
    class_table >t.csv
    exits 0 fit t.csv --class kind --filter mim --trees 0 --boruta 0
    has out 'Model: mifs' size
    lacks out held-out
}

test_a_model_that_holds_rows_comes_with_a_warning() {
    class_table >t.csv
    exits 0 fit t.csv --class kind --output m.fsel
    has err "holds the training rows' scores" '--curved 0'
    exits 0 show m.fsel
    has out 'The blend for kind' 'curved in'
    exits 0 fit t.csv --class kind --curved 0 --output m.fsel
    lacks err 'holds the training rows'
    exits 0 fit t.csv --class kind --method rfsc --output m.fsel
    has err "holds the training rows' values"
    exits 0 fit t.csv --class kind --method pls --output m.fsel
    lacks err 'holds the training rows'
}

test_a_curved_response_is_pointed_to_trees() {
    linear_table >t.csv
    exits 0 fit t.csv --response y --scale unit
    lacks out mtree
    awk "$generator"' BEGIN { print "a,b,y"
        for (i = 0; i < 100; i++) { a = uniform(); print a "," uniform() "," (a > 0.5 ? a : 1 - a) } }' >t.csv
    exits 0 fit t.csv --response y --scale unit
    has out '--method mtree'
    exits 0 fit t.csv --response y
    lacks out mtree
}

test_show_prints_the_rules_of_a_tree() {
    linear_table >t.csv
    edit t.csv 'NR > 1 { $4 = $2 > 5 ? 100 : 0 }'
    exits 0 fit t.csv --response y --variant m5 --output m.fsel
    has err --class
    exits 0 show m.fsel
    has out mtree 'b <= 5.5'
}

test_compare_lists_each_method_that_suits() {
    spectra_table 24 >t.csv
    exits 0 compare t.csv --response fat --validation-folds 2
    has out auto lasso 'pls --selector bands' mtree forest mifs '(baseline)'
    lacks out rfsc
    class_table >t.csv
    exits 0 compare t.csv --class kind --validation-folds 2
    has out auto rfsc forest mifs '66.7% wrong' AUC
    awk '/(better|level|worse)$/ { sub(/^[^0-9]*/, ""); loss = $1; bad = bad || loss < last; last = loss } END { exit bad || !last }' out ||
        complain 'not in the order of the log loss'
    lacks out lasso
}

test_bad_usage_is_told_from_bad_data() {
    fit_linear
    local words
    for words in '' fix 'fit t.csv' 'fit --response y' 'fit t.csv --response' 'fit t.csv --response y --class a' \
        'fit t.csv --response y --method magic' 'fit t.csv --response y --components -1' \
        'fit t.csv --response y --components 2.5' 'fit t.csv --response y --method pls --trees 5' \
        'fit t.csv --response y --response y' 'predict m.fsel' 'predict m.fsel t.csv --seed 1'; do
        # shellcheck disable=SC2086
        exits 2 $words
    done
    exits 2 fit t.csv --response y --compnents 2
    has err --components
    spectra_table 8 | sed 1s/fat/y_fat/ >named.csv
    exits 2 fit named.csv --response fat
    has err 'are y_fat'
    exits 3 fit named.csv --response sample
    has err --class
    exits 3 predict t.csv t.csv
    head -c 100 m.fsel >cut.fsel
    exits 3 show cut.fsel
    exits 1 fit absent.csv --response y
    exits 1 fit t.csv --response y --output absent/m.fsel
    ! "$fsel" predict m.fsel t.csv >/dev/full 2>err || complain 'a full disk went unnoticed'
}

test_the_table_is_never_overwritten() {
    linear_table | tee t.csv >copy.csv
    ln -s t.csv link
    exits 2 fit t.csv --response y --output ./t.csv
    exits 2 fit t.csv --response y --report link
    same t.csv copy.csv
}

test_an_output_replaces_only_a_file_of_its_own_kind() {
    fit_linear --report r.html
    fit_linear --report r.html
    cp t.csv other.csv
    cp m.fsel before.fsel
    exits 2 fit t.csv --response y --output other.csv
    has err 'no fsel model'
    exits 2 fit - --response y --report ./other.csv <other.csv
    exits 2 fit t.csv --response y --output r.html
    exits 2 fit t.csv --response y --output new.fsel --report m.fsel
    same t.csv other.csv
    same m.fsel before.fsel
    [ ! -e new.fsel ] || complain 'the model was written before the report was checked'
}

test_a_report_on_stdout_is_appended_to_a_log() {
    linear_table >t.csv
    echo earlier >log
    "$fsel" fit t.csv --response y --method pls --report /dev/stdout >>log || complain 'the fit failed'
    has log earlier '</html>' 'Data:'
}

test_the_equation_after_a_filter_reproduces_predict() {
    spectra_table 30 >t.csv
    exits 0 fit t.csv --response fat --smooth-window 5 --derivative 1 --max-features 2 --curved 0 --output m.fsel --report r.html
    has out 'wavelengths must be measured, for the spectral steps'
    has r.html 'derivative 1 (window 5, degree 2)' 'raw values'
    exits 0 show m.fsel
    has out 'derivative 1 (window 5, degree 2)'
    awk 'FNR == NR { if (NF >= 2) slope[$1] = $2; next } FNR == 1 { split($0, names); print "sum"; next }
        { sum = slope["(intercept)"]; for (j = 2; j <= 21; j++) sum += slope[names[j]] * $j; printf "%.12g\n", sum }' \
        out FS=, t.csv >sums
    exits 0 predict m.fsel t.csv
    paste -d, sums out >both.csv
    holds both.csv 'abs(v["sum"] - v["fat"]) < 1e-6'
}

test_scatter_correction_says_that_all_must_be_measured() {
    spectra_table 30 >t.csv
    exits 0 fit t.csv --response fat --scatter snv --max-features 3
    has out 'All 20 wavelengths must be measured, for the spectral steps: 900 to 938.' 'Steps: SNV'
}

# Least squares gives measured on predicted a slope of 1, and predicted on measured one of R², here a half.
test_the_slope_is_of_measured_on_predicted() {
    awk "$generator"' BEGIN { print "a,y"; for (i = 0; i < 400; i++) { a = uniform(); print a "," a + uniform() } }' >t.csv
    exits 0 fit t.csv --response y --method pls
    has out SECV 'measured on predicted'
    awk '$1 == "y" && $5 < 0.6 && $14 > 0.95 && $14 < 1.05 { found = 1 } END { exit !found }' out || complain 'wrong slope'
}

test_a_model_that_ranks_a_rare_class_well_is_no_guess() {
    awk "$generator"' BEGIN { print "a,kind"
        for (i = 0; i < 400; i++) print uniform() + (i % 20 ? 0 : 0.6 - 0.6 * uniform() ^ 4) * 0.7 "," (i % 20 ? "control" : "case") }' >t.csv
    exits 0 fit t.csv --class kind --method pls
    lacks out 'than a guess'
}

test_a_spoilt_scan_is_blamed_and_its_reference_value_is_not() {
    local size
    for size in 0.01 0.3; do
        spectra_table 60 >t.csv
        edit t.csv 'NR == 8 { for (j = 5; j <= 8; j++) $j += '$size' }'
        exits 0 fit t.csv --response fat --method pls
        grep -q 'spectrum is.*S7\|S7 (its spectrum\|S7 (column' out || complain 'the scan is not blamed'
        lacks out 'fat again: S7'
    done
}

test_a_sentinel_is_named_first_and_is_no_curvature() {
    linear_table >t.csv
    edit t.csv 'NR > 1 { $4 += NR % 5 / 9 } NR == 9 { $1 = -999 }'
    exits 0 fit t.csv --response y
    head -n 3 out >first
    has first 'line 9 (column a is -999)'
    lacks out 'looks curved' 'Worth checking'
}

test_a_weight_counts_as_that_many_copies_of_its_row() {
    linear_table >t.csv
    edit t.csv 'NR == 1 { $5 = "w" } NR > 1 { $4 += NR % 5; $5 = NR % 3 }'
    awk -F, 'NR == 1; NR > 1 { for (k = 0; k < $5; k++) print }' t.csv >copies.csv
    exits 0 fit t.csv --response y --weights w --method pls --components 3 --output m.fsel
    has out '3 of 3 features'
    exits 0 predict m.fsel t.csv --weights w
    cut -d, -f1 out | sed 1s/y/weighted/ >weighted
    exits 0 fit copies.csv --response y --ignore w --method pls --components 3 --output m.fsel
    exits 0 predict m.fsel t.csv
    paste -d, weighted out >both.csv
    holds both.csv 'abs(v["weighted"] - v["y"]) < 1e-9'
    edit t.csv 'NR == 4 { $5 = -1 }'
    exits 3 fit t.csv --response y --weights w
    has err 'line 4, column 5 (w)' negative
}

# Leaving one out of a model of nothing predicts the mean of the others.
test_held_out_predictions_come_in_the_tables_order() {
    printf 'id,a,y\n=S1,1,1\nS2,1,\nS3,1,2\nS4,1,50\nS5,1,3\nS6,1,6\n' >t.csv
    exits 0 fit t.csv --response y --method pls --no-groups --validation-folds leave-one-out --exclude S4 \
        --held-out h.csv --output m.fsel
    cut -d, -f1 h.csv | paste -sd' ' >names
    has names "id '=S1 S2 S3 S4 S5 S6"
    holds h.csv 'NR == 3 || NR == 5 ? v["y"] == "" && v["flags"] == "unused" : abs(3 * v["y"] - (NR == 2 ? 11 : NR == 4 ? 10 : NR == 6 ? 9 : 6)) < 1e-9'
    exits 0 predict m.fsel t.csv
    [ "$(head -n 1 out)" = "$(head -n 1 h.csv)" ] || complain 'the columns differ from those of predict'
    class_table >c.csv
    exits 0 fit c.csv --class kind --held-out h.csv
    holds h.csv 'v["p_" v["kind"]] > 0.5 && v["kind"] == (NR % 3 == 2 ? "beef" : NR % 3 ? "veal" : "pork")'
    paste -d, c.csv h.csv >joined.csv
    exits 2 fit c.csv --class kind --held-out joined.csv
    exits 2 fit c.csv --class kind --held-out t.csv
    exits 2 fit c.csv --class kind --held-out h.csv --validation-folds none
    exits 0 fit c.csv --class kind --held-out h.csv
}

# Noise that is uniform on 0 to 1 has an sd of 0.289, and the RMSE of 400 such rows an error of 0.0065.
test_a_figure_has_its_spread_and_no_more_digits() {
    awk "$generator"' BEGIN { print "a,y"; for (i = 0; i < 400; i++) { a = uniform(); print a "," a + uniform() } }' >t.csv
    exits 0 fit t.csv --response y --method pls --draws 4
    has out '4 draws of folds'
    grep -qE '^  y +0\.(27|28|29|30)[0-9] ± 0\.00[67] ' out || complain 'wrong spread'
    exits 2 fit t.csv --response y --draws 0
}

test_the_first_lines_say_what_the_model_is_and_what_to_measure() {
    spectra_table 30 >t.csv
    exits 0 fit t.csv --response fat --method pls --features 900:910 --features 924:930 --output m.fsel
    head -n 2 out >first
    has first 'gives fat from 10 wavelengths, by a linear equation' 'must be measured: 900 to 910, 924 to 930.'
    exits 0 show m.fsel
    head -n 2 out | cmp -s - first || complain 'show says something else'
    class_table >t.csv
    exits 0 fit t.csv --class kind --method panel
    has out 'gives kind (beef, pork, veal) from 1 of the 3 columns' 'Only 1 column must be measured: size.'
}

test_the_selection_comes_with_directions_stability_stand_ins_and_q_values() {
    awk "$generator"' BEGIN { print "up,twin,down,noise,y"
        for (i = 0; i < 80; i++) { a = uniform(); b = uniform()
            print a "," a + uniform() / 1000 "," b "," uniform() "," 3 * a - 2 * b + uniform() / 10 } }' >t.csv
    exits 0 fit t.csv --response y --method panel --curved 0
    grep -qE '^  (up .* \+ +\+0\.[789].* 100% +twin|twin .* \+ +\+0\.[789].* 100% +up)$' out || complain 'wrong row for up'
    grep -qE '^  down .* - +-0\.[456].* 100% +-$' out || complain 'wrong row for down'
    class_table >t.csv
    exits 0 fit t.csv --class kind --method mifs --draws 1
    grep -qE '^  size +100% +veal +[0-9.e-]+$' out || complain 'wrong row for size'
    has out q-value
    lacks out stability
}

test_a_guess_accuses_no_label_and_a_handful_of_samples_proves_nothing() {
    replicated_noise >t.csv
    edit t.csv 'NR > 1 { $42 = NR % 2 }' # each sample's rows have both labels
    exits 0 fit t.csv --class y --method forest --draws 1
    has out 'than a guess'
    lacks out 'Worth checking'
    printf 'a,y\n1.5,1\n2.5,3\n3.5,2.6\n4.5,4.7\n5.5,5\n' >t.csv
    exits 0 fit t.csv --response y --method pls
    has out 'may be chance'
}

test_a_text_with_two_levels_is_a_feature() {
    linear_table >t.csv
    edit t.csv 'NR == 1 { $5 = "sex" } NR > 1 { $5 = NR % 3 ? "M" : "F"; $4 += NR % 3 ? 10 : 0 }'
    exits 0 fit t.csv --response y --method pls --components 4 --output m.fsel
    has out 'sex (F=0, M=1)'
    printf 'sex,a,b,c\nm,1,2,2\nF,1,2,2\n' >new.csv
    exits 0 predict m.fsel new.csv
    holds out 'abs(v["y"] - (NR == 2 ? 16 : 6)) < 1e-9'
    printf 'sex,a,b,c\nmale,1,2,2\n' >new.csv
    exits 3 predict m.fsel new.csv
    has err 'line 2, column 1 (sex)' 'neither F nor M'
}

test_the_help_and_the_man_page_name_every_flag() {
    exits 0 --version
    has out 'fsel 1.'
    exits 0 --help
    has out --smooth-window leave-one-out
    sed 's/\\-/-/g' "$man_page" >manual
    # shellcheck disable=SC2046
    has manual $(sed '/^Methods/q' out | grep -oE '^  --[a-z-]+')
}

only_old_files_remain() {
    [ "$(ls -A results)" = "$(printf 'm.fsel\nr.html')" ] || complain "results holds $(ls -A results)"
    same results/m.fsel m.fsel
    same results/r.html r.html
}

test_ctrl_c_and_a_full_disk_leave_the_old_files() {
    mkdir results
    fit_linear --report r.html
    cp m.fsel r.html results
    mkfifo pipe
    "$fsel" fit pipe --response fat --validation-folds leave-one-out --folds leave-one-out --selector rfe \
        --output results/m.fsel --report results/r.html >out 2>err &
    spectra_table 1000 >pipe
    sleep 0.1
    kill -INT $!
    wait $!
    [ $? = 130 ] || complain 'Ctrl-C did not end the fit'
    only_old_files_remain
    spectra_table 20 >t.csv
    (ulimit -f 1 && exits 1 fit t.csv --response fat --method pls --report results/r.html &&
        exits 1 fit t.csv --response fat --method pls --output results/m.fsel) || exit 1
    only_old_files_remain
}

test_progress_shows_only_on_a_terminal() {
    fit_linear
    [ ! -s err ] || complain 'stderr is not empty'
    script -qec "$(printf %q "$fsel") fit - --response y <t.csv" /dev/null >out </dev/null
    has out '%' $'\033[K'
}

test_refits_that_select_nothing_show_no_stability() {
    spectra_table 4 >t.csv
    exits 0 fit t.csv --response fat --max-features 2
    has out 'stability is unknown'
    lacks out 'stability is 1.00' 'e-1'
}

test_a_flag_that_cannot_serve_is_refused_before_any_work() {
    linear_table >t.csv
    exits 2 fit t.csv --response y --selector rfe --lambda 1
    has err 'pls does not take --lambda 1' 'lasso does not take --selector rfe'
    exits 2 fit t.csv --response y --output ''
    exits 2 predict m.fsel t.csv --output results.csv
    has err "another command's"
}

# 200 rows of 320 columns, which is past the tables that always get a second draw.
test_a_larger_table_gets_a_second_draw_where_few_samples_make_its_error() {
    awk "$generator"' BEGIN { for (j = 1; j <= 320; j++) printf "f%d,", j
        print "y"
        for (i = 1; i <= 200; i++) {
            signal = uniform()
            for (j = 1; j <= 320; j++) printf "%.3f,", signal + uniform()
            print signal + uniform() / 5
        } }' >t.csv
    exits 0 fit t.csv --response y --method pls --components 1
    has out 'on one draw of folds'
    edit t.csv 'NR == 9 || NR == 90 { $NF += 2 }'
    exits 0 fit t.csv --response y --method pls --components 1
    has out '2 draws of folds'
    linear_table >t.csv
    exits 0 fit t.csv --response y --method pls --validation-folds 40
    has out 'on one draw of folds'
}

test_thousands_of_samples_are_validated_in_five_folds() {
    local rows
    for rows in 1999:10 2000:5; do
        awk -v rows="${rows%:*}" "$generator"' BEGIN { print "a,b,y"
            while (rows--) print (a = uniform()) "," uniform() "," a + uniform() }' >t.csv
        exits 0 fit t.csv --response y --method pls --no-groups --held-out usual.csv
        exits 0 fit t.csv --response y --method pls --no-groups --held-out asked.csv --validation-folds "${rows#*:}"
        same usual.csv asked.csv
    done
}

test_a_large_table_is_compared_in_five_folds() {
    local rows
    for rows in 150:10 151:5; do
        awk -v rows="${rows%:*}" "$generator"' BEGIN { for (j = 0; j < 401; j++) printf "g%d,", j; print "y"
            while (rows--) { for (j = 0; j < 401; j++) printf "%s,", a = uniform(); print a + uniform() } }' >t.csv
        exits 0 compare t.csv --response y --method lasso --no-groups
        mv out usual
        exits 0 compare t.csv --response y --method lasso --no-groups --validation-folds "${rows#*:}"
        same usual out
    done
}

run_tests
